"""Turns the results of a run into figures, a diagnosis, Markdown, HTML and CSV."""
