"""A Document in, a Reading out. Pure: no network, database or clock."""
