"""Checks of answers that a program computes."""
