"""`python -m autograder.staff` is `searchlab`, run from the kit in the working directory."""

import sys

from autograder.staff.cli import main

if __name__ == "__main__":
    sys.exit(main())
