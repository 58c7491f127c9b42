"""Fixtures that tests in several folders share."""

import shutil

import pytest

from tests.support.courses import searchlab, write_files


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    """What `searchlab init` makes, in a folder that already held a file. Never change it."""
    folder = write_files(tmp_path_factory.mktemp("home") / "my course", {"notes.txt": "mine"})
    searchlab(folder.parent, "init", folder.name)
    return folder


@pytest.fixture
def new_course(made, tmp_path):
    return shutil.copytree(made, tmp_path / "course")
