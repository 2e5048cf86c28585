"""A candidate against a baseline: findings.py says what differs, gate.py judges that, console.py prints it."""
