"""Showing students their own lines: what their code did where it went wrong, with its values."""
