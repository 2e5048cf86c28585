"""Score dialog systems."""
