"""The search page: Flask views over the query layer, and their templates."""
