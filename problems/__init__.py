"""Problem sets, samples and their files. Runs nothing. Internal: users import from `codeeval`."""
