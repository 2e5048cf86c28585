"""Runs code under limits and says what happened."""
