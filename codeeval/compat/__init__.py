"""Drop-ins for other evaluators: `human_eval`, `evalplus`, `code_eval` and `opencompass`.

Each keeps its peer's names, arguments and results, and judges with codeeval's engine. The CODEEVAL_* variables
set up the sandbox, whose workers stay warm between calls.
"""
