"""`searchlab quiz`: a sheet of questions for each student, and the key.

Each question is drawn at random until it has the usual size, and the common mistakes get it wrong.
A part adds a question of its own with `quiz_question(random)` in its `staff/quiz.py`.
"""
