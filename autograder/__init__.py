"""The searchlab grader. docs/architecture.md is the map."""

__version__ = "2.0.0"
