"""Bringing an older store up to date. `schema.upgrade` runs all of it in one transaction."""
