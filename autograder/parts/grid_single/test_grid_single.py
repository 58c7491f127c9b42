"""pytest lists the tests of Part V under this file. They are all written in __init__.py."""
