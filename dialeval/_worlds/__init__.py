"""Simulated worlds: their files, and the simulator that replays a plan's actions."""
