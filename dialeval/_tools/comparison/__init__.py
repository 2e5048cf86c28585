"""Compares runs on the cases that both scored."""
