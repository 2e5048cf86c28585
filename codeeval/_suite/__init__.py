"""`codeeval run`: `config.py` reads a suite, and `run.py` generates and scores each model on each benchmark."""
