"""Writing the page that steps through a run."""

import html
import json
from pathlib import Path
from string import Template
from typing import Any

from autograder.files import write_atomically
from autograder.student.printing import summary
from autograder.student.recorded import load_may_set
from autograder.student.running import Run
from autograder.student.trace import Trace

_FOLDER = Path(__file__).parent
_SCRIPTS = "history.js", "stages.js", "player.js"


def write_page(file: Path, root: Path, run: Run, trace: Trace) -> None:
    # With no "<" left in it, nothing in the data can close the <script> that holds it.
    data = json.dumps(_page_data(root, run, trace), separators=(",", ":")).replace("<", "\\u003c")
    page = Template(_read("page.html")).substitute(
        title=html.escape(run.task.name),
        subtitle=html.escape(f"{run.method.title}: {summary(run)}"),
        style=_read("style.css"),
        script="\n".join(map(_read, _SCRIPTS)),
        data=data,
    )
    write_atomically(file, page.encode("utf-8", errors="replace"))


def _page_data(root: Path, run: Run, trace: Trace) -> dict[str, Any]:
    may_set = load_may_set(root, run.task.problem, run.method.use_heuristic)
    strays = may_set and [
        step for step, seen in enumerate(trace.expanded, 1) if seen not in may_set
    ]
    return {
        "format": 1,
        "problem": run.task.problem.to_json(),
        "algorithm": run.method.algorithm,
        "status": run.status.value,
        "message": run.message,
        "path": run.path,
        "expanded": run.expanded,
        "identities": trace.identities,
        "start": trace.start,
        "steps": trace.steps,
        "endsMidway": trace.ends_midway,
        "fewestMoves": may_set and may_set.fewest_moves,
        "straySteps": strays,
    }


def _read(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")
