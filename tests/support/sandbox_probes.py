"""Probes for the sandbox's tests. They run in the child process."""

from autograder.sandbox.meter import load_student_object


def call(meter, module="search", function="solve", **arguments):
    """The student's function is handed the meter, so that each test can play the probe's part."""
    return load_student_object(module, function)(meter, **arguments)


def broken(meter):
    return {}["a bug in the probe"]


def load_words():
    import helper

    helper.WORDS.append("loaded")
