"""What a page says of its meeting, of other meetings, and of when each talk is given."""
