from autograder.part import Part

PART = Part(id="explore", numeral="VII", title="Exploring graphs", order=7, files=("explore.py",))
