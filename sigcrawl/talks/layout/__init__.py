"""A program page as labelled lines, less their times, numbers and field names."""
