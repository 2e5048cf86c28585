"""Whether each case tests the one dimension that it is labelled with."""
