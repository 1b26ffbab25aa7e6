"""Many machines on one PostgreSQL store. The scheduler hands checks to workers through Celery, and stores the answers.

Nothing here is imported for a SQLite store.
"""
