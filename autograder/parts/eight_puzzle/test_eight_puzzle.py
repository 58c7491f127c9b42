"""pytest lists the tests of Part IV under this file. They are all written in __init__.py."""
