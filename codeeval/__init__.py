"""Score generated code in a sandbox."""
