"""The replay: one HTML file that steps through a run, with the student's code beside it.

A `Recorder` (in `probes/`) notes the run, in `main.py` (`live`) or in the sandbox (`graded`). The
notes become a `Picture` (`expansions` or `tree`) and the marks on the code (`code`), and `page`
writes both out.
"""
