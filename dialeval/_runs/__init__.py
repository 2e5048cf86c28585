"""What is stored of a run: its config, folder, calibration and reviews, and replies collected elsewhere."""
