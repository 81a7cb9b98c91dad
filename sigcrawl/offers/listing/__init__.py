"""Finding the region of a page that is its listing, and its records."""
