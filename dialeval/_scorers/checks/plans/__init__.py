"""Checks that run a reply's plan in a simulated world."""
