"""`codeeval serve`. Needs the `serve` extra.

server.py -> door.py (who may ask) -> app.py (routes) -> run_code.py, scoring.py, health.py
                                        | intake.py: bounded bodies      | dispatch.py: the line for the workers
                                        | replies.py: answers that may take long
"""
