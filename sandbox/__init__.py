"""Runs code under limits and says what happened. Knows no benchmark. Internal: users import from `codeeval`.

`facade.Sandbox` hands jobs to a `pool` of workers; `guest` describes the processes that make up one worker.
"""
