"""A run: its folder, and the loop that fills it."""
