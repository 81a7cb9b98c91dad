"""The two spiders. Each only says which of a page's links to take."""
