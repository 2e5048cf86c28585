"""What a case is, and how a set of them is read, narrowed and checked."""
