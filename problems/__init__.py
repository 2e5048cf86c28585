"""Problems, samples and one module for each format. Runs nothing. Internal: users import from `codeeval`."""

from pkgutil import extend_path

# Otherwise installing this package would hide the modules in a user's own `problems/` that has no __init__.py.
__path__ = extend_path(__path__, __name__)
