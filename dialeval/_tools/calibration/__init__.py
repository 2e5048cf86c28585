"""How well a judge agrees with people, and a refit where it does not."""
