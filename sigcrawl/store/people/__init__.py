"""People and institutions, derived from the authors of talks and from the user's merges and splits."""
