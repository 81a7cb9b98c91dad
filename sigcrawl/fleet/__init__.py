"""A night shared among machines, through a queue in PostgreSQL. It needs the `postgres` extra."""
