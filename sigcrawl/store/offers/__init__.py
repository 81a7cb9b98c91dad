"""Offers and their history. `identity` says which stored offer a listed one is, and `history` writes it."""
