"""Many machines on one PostgreSQL store. The planner hands checks to workers through Celery, and stores their answers.

Nothing here is imported for a SQLite store.
"""
