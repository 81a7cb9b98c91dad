"""What a night has to tell, and sending it."""
