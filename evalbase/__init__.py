"""What both commands stand on. Private: users import from `codeeval` and `dialeval`."""
