"""The one error that commands show as a message instead of a traceback."""


class KitError(Exception):
    """Something that the person running the command can put right. Names the file and the cause."""
