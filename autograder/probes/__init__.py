"""Code that runs beside the student's, in the child process.

A probe calls the student's code and reports what it saw as plain data. It holds no answers and
decides nothing.
"""
