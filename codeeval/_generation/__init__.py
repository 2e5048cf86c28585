"""Asks a model for samples.

`recipe` is what decides a sample, `prompts` what the model is shown, `endpoint` and `function` the two kinds of
model, `store` the files, and `run` the loop that fills them.
"""
