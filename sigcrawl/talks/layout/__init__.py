"""A program page as labelled lines, and the search over them."""
