"""Finding a student's files in whatever was handed in."""
