"""Turns the results of a run into figures, a diagnosis, Markdown and CSV."""
