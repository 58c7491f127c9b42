"""The errors that are shown as a message instead of a traceback."""


class KitError(Exception):
    """Something that the person running the command can put right. Names the file and the cause."""


def quit_debugger(error: BaseException) -> bool:
    """pdb's `quit` raises BdbQuit, or since Python 3.14 calls sys.exit.

    It goes by names, so that the sandbox's child need not import `bdb` or `traceback`.
    """
    traceback = error.__traceback__
    while traceback is not None and traceback.tb_frame.f_globals.get("__name__") != "bdb":
        traceback = traceback.tb_next
    return traceback is not None and type(error).__name__ in ("BdbQuit", "SystemExit")
