"""Seeded generators of cases, one package for each generated dimension."""
