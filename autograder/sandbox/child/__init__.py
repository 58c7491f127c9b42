"""The far side of the sandbox: what runs in the warm process and in each child.

It uses the standard library alone, and is never given an answer.
"""
