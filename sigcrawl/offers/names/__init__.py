"""Finding each product's name."""
