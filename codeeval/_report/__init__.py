"""The HTML report on a results file, in the theme of `codeeval._web`."""
