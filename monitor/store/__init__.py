"""The only SQL. Every function takes the database it works on; `database.connect` opens one."""
