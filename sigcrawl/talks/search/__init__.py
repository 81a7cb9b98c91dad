"""The search for the best reading of a page: which lines make talks, and in which roles."""
