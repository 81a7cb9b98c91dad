"""A page's way from the spider to the database: extract, normalise, store."""
