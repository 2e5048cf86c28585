"""The judge channel: rubrics, the prompt, reading a verdict, and a panel of judges."""
