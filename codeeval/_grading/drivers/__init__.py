"""Test code of our own. Each module is sent to the tester as text, so it stands alone and suits Python 3.8."""
