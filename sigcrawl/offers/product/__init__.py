"""The page of a single product: its one offer, and never what it recommends."""
