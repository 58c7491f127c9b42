"""`main.py --replay`: recording a run in this process, where Ctrl-C and a debugger reach it."""

from abc import abstractmethod
from argparse import Namespace
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import Any

from autograder.probes.recorder import Recorder
from autograder.sandbox.importing import StudentImporter
from autograder.student.replay.page import Ending, Notes, Picture, write_page
from autograder.student.runner import Progress, Result, Task


class ReplayedTask(Task):
    """A task that takes --replay. Its `call` tells the `recorder`, if any, what happens."""

    options: Namespace
    recorder: Recorder | None = None
    notes: Notes = ()
    keeps_notes = False  # Even if no flag asks to see the run.

    @abstractmethod
    def picture(self) -> Picture:
        """From its `notes`, once the run is over."""

    def watching(self, progress: Progress) -> AbstractContextManager[None]:
        options = self.options
        if self.keeps_notes or options.replay or options.show_maze_vis or options.save_maze:
            self.notes = progress.notes = []
            self.recorder = Recorder(progress)
        return (
            self.recorder.recording_lines() if self.recorder and options.replay else nullcontext()
        )

    def record(self, result: Result) -> dict[str, Any]:
        record = super().record(result)
        if self.options.replay:
            record["first_wrong_step"] = self._picture.wrong and self._picture.wrong.number
        return record

    def show(self, result: Result) -> None:
        if self.options.replay:
            paths = StudentImporter.for_folder(self.options.workspace.code, print).paths
            sources = {paths[module].name: paths[module].read_bytes() for module in self.modules}
            subtitle = f"{self.title}: {result.summary.removeprefix(self.title + ' ')}"
            ending = Ending(self.name, subtitle, result.status, result.message)
            write_page(self.options.replay, self._picture, ending, self.notes, sources)

    @cached_property
    def _picture(self) -> Picture:
        return self.picture()
