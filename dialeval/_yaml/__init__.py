"""YAML as people type it: `document` parses it within limits, and `slips` mends what keyboards do to it."""
