"""Run your searches. `python main.py --help` lists what this can do."""

import sys

# Nothing above the next line may need a new Python, or an old one could not say what is wrong.
if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit("main.py needs Python 3.10 or newer, but this is Python " + sys.version.split()[0])

from pathlib import Path

try:
    from autograder.student.cli import main
except ModuleNotFoundError as error:
    if error.name not in ("autograder", "autograder.student"):
        raise
    sys.exit(
        "main.py cannot find its autograder folder. Unzip the whole download and run it there."
    )

if __name__ == "__main__":
    sys.exit(main(Path(__file__).resolve().parent, sys.argv[1:]))
