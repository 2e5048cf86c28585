"""Turns a dialog into a score: by rule wherever one can decide, by a judge for the rest."""
