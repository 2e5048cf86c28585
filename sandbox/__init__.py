"""Runs code under limits and says what happened. Knows no benchmark. Internal: users import from `codeeval`.

`sandbox.Sandbox` hands jobs to a `pool` of workers; `guest` describes the processes that make up one worker.
"""

from pkgutil import extend_path

# Otherwise installing this package would hide the modules in a user's own `sandbox/` that has no __init__.py.
__path__ = extend_path(__path__, __name__)
