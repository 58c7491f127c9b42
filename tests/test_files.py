"""A command that is killed leaves no litter."""

import os
import subprocess
import sys
import time

from autograder.files import write_atomically

DIES_WRITING = """
import os, pathlib, sys
from autograder.files import write_atomically
pathlib.Path.replace = lambda *_: os._exit(9)
write_atomically(pathlib.Path(sys.argv[1]), "half")
"""
WAITS_IN_SCRATCH = """
from autograder.files import scratch_folder
with scratch_folder() as folder:
    (folder / "seed").write_text("secret")
    print(flush=True)
    input()
"""


def test_the_next_write_removes_an_abandoned_draft_and_nothing_else(tmp_path):
    subprocess.run([sys.executable, "-c", DIES_WRITING, tmp_path / "old.zip"])
    (tmp_path / ".notes.1.tmp").touch()
    for path in tmp_path.iterdir():
        os.utime(path, (0, 0))
    subprocess.run([sys.executable, "-c", DIES_WRITING, tmp_path / "sub" / "busy.zip"])
    (in_use,) = (tmp_path / "sub").iterdir()
    assert len(list(tmp_path.iterdir())) == 3

    write_atomically(tmp_path / "new.zip", "whole")
    write_atomically(tmp_path / "sub" / "new.zip", "whole")
    assert sorted(path.name for path in tmp_path.iterdir()) == [".notes.1.tmp", "new.zip", "sub"]
    assert in_use.exists()


def test_a_scratch_folder_does_not_outlive_a_killed_process(tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", WAITS_IN_SCRATCH],
        env={**os.environ, "TMPDIR": str(tmp_path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as process:
        process.stdout.readline()
        assert list(tmp_path.glob("*/seed"))
        process.kill()
    give_up = time.monotonic() + 20
    while list(tmp_path.iterdir()):
        assert time.monotonic() < give_up
        time.sleep(0.01)
