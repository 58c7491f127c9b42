"""The layout of golden files."""

import json
from typing import Any

_LINE_WIDTH = 100


def readable_json(value: Any, indent: int = 0) -> str:
    """JSON with short things on one line, so that a diff shows cases and a maze looks like one."""
    flat = json.dumps(value)
    is_maze = isinstance(value, list | tuple) and flat.startswith('["%')
    if not isinstance(value, dict | list | tuple) or (
        len(flat) + indent <= _LINE_WIDTH and not is_maze
    ):
        return flat
    if isinstance(value, dict):
        lines = [
            f"{json.dumps(key)}: {readable_json(item, indent + 1)}" for key, item in value.items()
        ]
    elif is_maze or any(isinstance(item, dict | list | tuple) for item in value):
        lines = [readable_json(item, indent + 1) for item in value]
    else:
        per_line = max(1, _LINE_WIDTH * len(value) // len(flat))
        lines = [
            json.dumps(value[first : first + per_line])[1:-1]
            for first in range(0, len(value), per_line)
        ]
    margin = " " * indent
    return f"{flat[0]}\n{margin} " + f",\n{margin} ".join(lines) + f"\n{margin}{flat[-1]}"
