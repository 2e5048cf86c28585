"""Holds dialogs with a system: adapters, pacing, retries and isolation. Knows nothing of scores."""
