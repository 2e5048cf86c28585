"""The two kinds of record: those that a user types, often as YAML, and those that we store."""
