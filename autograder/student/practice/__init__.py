"""`main.py --practice`: a page on which the student is the algorithm.

Every choice and its explanation is worked out here, so the page's script holds no search. Nor does
this package: the judge of traces says which states are waiting. A part adds topics of its own with
`practice_topics(random)` in its `practice.py`.
"""
