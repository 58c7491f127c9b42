"""`searchlab batch`: grading a whole class."""
