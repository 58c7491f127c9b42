"""The student's states, asked about themselves with no search involved.

Each check leans on as little of the rest of the class as it can, so that one fault fails one test.
It shows the first sample that fails, and names a cause only if that fits every sample.
"""
