"""Judging what a child process reported against the golden values, and saying why it is wrong."""
