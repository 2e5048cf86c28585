"""`codeeval serve`. Needs the `serve` extra.

server.py -> auth.py -> app.py (routes) -> run_code.py, scoring.py, upload.py, health.py

admission.py bounds what requests may hold, dispatch.py hands their work to the scheduler, and replies.py answers.
"""
