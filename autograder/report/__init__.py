"""A report as Gradescope takes it, and as text."""
