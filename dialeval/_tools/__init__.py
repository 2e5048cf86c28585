"""The commands that work on finished runs and on case sets."""
