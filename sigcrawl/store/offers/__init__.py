"""Offers and their history; docs/offers.md gives the rules.

As each page is stored, `identity` says which offers it shows and `sightings` keeps what it says of them.
When a site's visit ends, `deriving` works out each offer from its sightings, and `missing` judges the rest.
"""
