"""What people say about a run's scores, kept beside the scores and never in their place."""
