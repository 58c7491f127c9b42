"""One folder for each part of the assignment. See `autograder.part`."""
