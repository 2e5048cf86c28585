"""The frame of a command: its root, its exit codes, and what it shows in a terminal."""
