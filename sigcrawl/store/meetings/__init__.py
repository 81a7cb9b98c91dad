"""From each page's account of a meeting to the meetings and talks that the views show.

`revising` keeps a page's accounts up to date. `kinship` says which accounts tell of one meeting, `merging`
joins them, and `deriving` writes the result over the old rows, so that ids last. The result depends on
the accounts alone, and not on the order in which they came.
"""
