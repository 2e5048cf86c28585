def complete(prompt, seed):
    return ["    return x + 1", "    return 2", "    return x"][seed % 3]
