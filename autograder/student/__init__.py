"""What `python main.py` does. Solving a problem needs the standard library alone."""
