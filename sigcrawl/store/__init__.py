"""The database, on SQLite and PostgreSQL alike. All SQL lives here.

`writing` stores what each page said; `meetings` and `offers` derive the records that the views show.
"""
