"""How a listing goes on: its next page."""
