from autograder.part import Part

PART = Part(id="backtracking", numeral="VIII", title="Backtracking", order=8, files=("backtracking.py",))
