"""Postings for other programs: files, database tables and streams."""

from monitor.export.formats import MEDIA_TYPES, write

__all__ = ["MEDIA_TYPES", "write"]
