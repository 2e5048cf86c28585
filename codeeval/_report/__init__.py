"""The HTML report on a results file, in the theme of `evalbase.web`."""
