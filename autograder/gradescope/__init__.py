"""What runs on Gradescope: the entry point, and the late and submission policies."""
