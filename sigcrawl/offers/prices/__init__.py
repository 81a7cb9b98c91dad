"""Finding amounts of money, and telling the price from the others."""
