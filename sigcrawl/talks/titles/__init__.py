"""What is a title, and where it ends in a line that also names people."""
