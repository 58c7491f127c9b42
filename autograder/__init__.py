"""The searchlab grader. docs/architecture.md is the map."""

__version__ = "1.0.0"
