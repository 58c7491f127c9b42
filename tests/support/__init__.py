"""What the tests share: ways to run the kit's commands, and courses and classes to run them on."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
