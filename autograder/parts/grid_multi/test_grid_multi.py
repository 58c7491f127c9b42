"""pytest lists the tests of Part VI under this file. They are all written in __init__.py."""
