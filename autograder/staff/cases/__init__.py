"""What the parts' `staff/cases.py` share: recording answers, and drawing problems from a seed."""
