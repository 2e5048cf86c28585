"""Builds the environment that a problem set declares.

plan.py chooses the interpreter and the requirements, and build.py installs them.
nltk_data.py and seaborn_data.py run in the result.
"""
