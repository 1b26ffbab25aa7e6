"""What was known, and a reading, give what has happened. Pure: no network, database or clock."""
