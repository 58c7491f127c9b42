"""Tools for the course staff. They carry answers, so neither zip holds them."""
