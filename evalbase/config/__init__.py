"""Reads the YAML that users write into typed records."""
