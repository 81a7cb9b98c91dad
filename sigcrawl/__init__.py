"""Meeting programs and shop listings, crawled into one database."""
