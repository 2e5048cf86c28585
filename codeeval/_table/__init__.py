"""Models by benchmarks, from results files: `grid.py` has the figures, and `forms.py` writes them."""
