"""Each module is a command that times codeeval beside a peer, or beside the ideal, in one run."""
