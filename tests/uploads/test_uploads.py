"""A messy upload gives the same sources as a clean one, and a hostile one is refused."""

import ast
import io
import os
import stat
import struct
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import KitError
from autograder.settings import Limits
from autograder.uploads.finder import find_files
from autograder.uploads.text import fingerprint

SEARCH = "def search():\n    return 'caf\u00e9'\n".encode()
OTHER_SEARCH = b"def search():\n    return 'another go'\n"
STATE = b"class State:\n    pass\n"
TEMPLATE = b"def search():\n    pass  # TODO(III)\n"
STATE_TEMPLATE = b"class State:\n    ...  # TODO(IV)\n"
WANTED = {"search.py": TEMPLATE, "state.py": STATE_TEMPLATE}
CLEAN = {"search.py": SEARCH, "state.py": STATE}

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=80)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and FIFOs")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def tarred(files, mode="w:gz"):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=mode) as archive:
        for name, content in files.items():
            member = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return stream.getvalue()


def write_folder(folder, files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def find_in_folder(files, top_level_only=False, **limits):
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_folder(Path(scratch), files)
        return find_files(folder, WANTED, Limits(**limits), top_level_only=top_level_only)


def find_in_archive(content, **limits):
    with tempfile.TemporaryDirectory() as scratch:
        path = write_folder(Path(scratch), {"upload.zip": content}) / "upload.zip"
        upload = find_files(path, WANTED, Limits(**limits))
        assert list(Path(scratch).iterdir()) == [path]
        return upload


def find(files):
    """What a folder of these files gives, which an archive of them must give too."""
    upload = find_in_folder(files)
    assert find_in_archive(zipped(files)) == find_in_archive(tarred(files)) == upload
    return upload


COPY_NAMES = [
    "search.py",
    "Search.PY",
    "search (1).py",
    "search(2).py",
    "search (1) (1).py",
    "search-1.py",
    "search_2.py",
    "search 2.py",
    "search[1].py",
    "search copy.py",
    "search copy 2.py",
    "search - Copy (3).py",
    "search - Kopie.py",
    "search%20(1).py",
    "Copy of search.py",
    "search.py.txt",
    "search.py (1).txt",
    "search.py.py",
    "exampleada_42_9001_search.py",
    "m\u00fcller_zo\u00eb_LATE_42_9001_search-1.py",
    "LATE_anon_a1B2c_9001_search.py",
]
DEBRIS = [
    "__MACOSX/hw/search.py",
    "._search.py",
    ".ipynb_checkpoints/search.py",
    ".history/search_20300304.py",
    "search.py~",
    "search.py.bak",
    "test_search.py",
    "research.py",
    "venv/lib/python3.11/site-packages/pip/commands/search.py",
    "miniconda/lib/python3.11/idlelib/search.py",
    "__pycache__/search.cpython-311.pyc",
    "utils.py",
]


@pytest.mark.parametrize("name", COPY_NAMES)
def test_finds_a_file_under_the_name_of_a_copy(name):
    upload = find({f"hw1/{name}": SEARCH, "hw1/state.py": STATE})
    assert (upload.sources, upload.problems) == (CLEAN, {})
    assert upload.origins == {"search.py": f"hw1/{name}", "state.py": "hw1/state.py"}


@pytest.mark.parametrize("name", DEBRIS)
def test_debris_is_never_graded(name):
    assert find({name: OTHER_SEARCH}).sources == {}


def test_finds_files_in_zips_within_zips():
    upload = find({"a/hw.ZIP": zipped({"in.zip": zipped({"hw\\search.py": SEARCH})})})
    assert upload.origins == {"search.py": "a/hw.ZIP/in.zip/hw/search.py"}


def test_the_students_spelling_of_a_file_can_be_imported():
    assert find({"Search.py": b"import State", "State.py": STATE}).aliases == {"State": "state"}
    assert find({"search.py": b"import State", "state.py": STATE}).aliases == {}


def test_takes_a_single_file(tmp_path):
    write_folder(tmp_path, CLEAN)
    assert find_files(tmp_path / "state.py", WANTED, Limits()).sources == {"state.py": STATE}


def test_a_path_that_does_not_exist_is_an_error(tmp_path):
    with pytest.raises(KitError, match="nowhere: there is no such file"):
        find_files(tmp_path / "nowhere", WANTED, Limits())


def test_the_handouts_grader_and_data_are_not_the_students():
    kit = {"hw/autograder/__init__.py": b"", "hw/autograder/checks/search.py": OTHER_SEARCH}
    upload = find({**kit, "hw/data/search.py": OTHER_SEARCH, "hw/search.py": TEMPLATE})
    assert upload.sources == {"search.py": TEMPLATE}
    assert find({"autograder/search.py": SEARCH}).sources == {"search.py": SEARCH}


@pytest.mark.parametrize(
    ("meant", "rival", "rival_source"),
    [
        ("search (1).py", "search.py", TEMPLATE.replace(b"\n", b" \r\n")),
        ("old/search.py", "search.py", TEMPLATE),
        ("hw/search.py", "search.py", b"\n"),
        ("search.py", "search (1).py", b"\xef\xbb\xbf" + SEARCH),
        ("search.py", "attempt/search.py", OTHER_SEARCH),
        ("hw/search.py", "hw_backup/search.py", OTHER_SEARCH),
        ("template/hw/search (1).py", "template/Old/search.py", OTHER_SEARCH),
    ],
)
def test_takes_the_copy_that_is_clearly_meant(meant, rival, rival_source):
    upload = find({meant: SEARCH, rival: rival_source, "state.py": STATE})
    assert (upload.sources, upload.origins["search.py"]) == (CLEAN, meant)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("search.py", "search (1).py"),
        ("v1/search.py", "v2/search.py"),
        ("search.py", "hw/search.py"),  # state.py lies beside the inner one.
        ("gold/search.py", "silver/search.py"),
    ],
)
def test_names_both_when_neither_copy_is_clearly_meant(first, second):
    upload = find({first: SEARCH, second: OTHER_SEARCH, "hw/state.py": STATE})
    assert upload.sources == {"state.py": STATE}
    assert f"{first} and {second}" in upload.problems["search.py"]


def test_a_working_folder_gives_the_file_that_python_would_import():
    files = {"search.py": SEARCH, "search (1).py": OTHER_SEARCH, "solution/state.py": STATE}
    upload = find_in_folder({**files, "hw.zip": zipped(CLEAN)}, top_level_only=True)
    assert upload.sources == {"search.py": SEARCH}


def test_a_missing_file_is_named_with_its_near_misses():
    problems = find({"search.ipynb": b"{}", "work.rar": b"Rar!", "notes.txt": b""}).problems
    assert "search.py was not found in the upload. It does hold search.ipynb." in str(problems)
    assert "It does hold search.ipynb and work.rar." in problems["state.py"]


def test_a_huge_source_costs_only_itself():
    upload = find({"hw/search.py": b"#" * 2_000_000, "search.py": TEMPLATE, "state.py": STATE})
    assert upload.sources == {"state.py": STATE}
    assert "hw/search.py is larger than the 1 MB" in upload.problems["search.py"]


@posix_only
def test_links_and_fifos_are_never_opened(tmp_path):
    secret = write_folder(tmp_path / "secret", {**CLEAN, "all.zip": zipped(CLEAN)})
    folder = write_folder(tmp_path / "upload", {})
    (folder / "search.py").symlink_to(secret / "search.py")
    (folder / "all.zip").symlink_to(secret / "all.zip")
    (folder / "hw").symlink_to(secret)
    os.mkfifo(folder / "state.py")
    for path in (folder, folder / "state.py"):
        upload = find_files(path, WANTED, Limits())
        assert upload.sources == {}
        assert all("is a link or a device" in problem for problem in upload.problems.values())


def test_a_link_in_a_zip_is_not_a_source():
    link = zipfile.ZipInfo("search.py")
    link.external_attr = stat.S_IFLNK << 16
    assert "is a link" in find_in_archive(zipped({link: b"../x"})).problems["search.py"]


def with_first_record_changed(content, offset, layout, value):
    changed = bytearray(content)
    struct.pack_into(layout, changed, content.index(b"PK\x01\x02") + offset, value)
    return bytes(changed)


BOMB = zipped({"search.py": bytes(3_000_000)})
REFUSED = {
    "bomb": (zipped({"in.zip": bytes(3_000_000)}), "limit of 1 MB"),
    "bomb that lies about its size": (with_first_record_changed(BOMB, 24, "<I", 10), "damaged"),
    "bombs that add up": (
        zipped({f"{number}.zip": zipped({"0": bytes(600_000)}, 0) for number in range(3)}),
        "1.zip was refused: it is over the limit of 1 MB",
    ),
    "endless debris": (zipped({f".venv/{number}": b"" for number in range(501)}), "far too much"),
    "tar bomb": (tarred({"in.tgz": bytes(3_000_000)}), "limit of 1 MB"),
    "tar of endless debris": (tarred({".venv/a": bytes(11_000_000), **CLEAN}), "far too much"),
    "tar with an endless name": (tarred({"a" * 2_000_000: b"", **CLEAN}), "limit of 1 MB"),
    "tar of many files": (tarred(dict.fromkeys(map(str, range(51)), b"")), "50 files"),
    "deep tar": (tarred({"b.tgz": tarred({"c.tar": tarred(CLEAN, "w")})}), "2 zips inside"),
    "tar with a parent path": (tarred({**CLEAN, "../x": b""}), "../x leads outside"),
    "tar cut short": (tarred(CLEAN)[:-6], "damaged"),
    "many files": (zipped({**CLEAN, **dict.fromkeys(map(str, range(50)), b"")}), "50 files"),
    "deep": (zipped({"b.zip": zipped({"c.zip": zipped(CLEAN)})}), "2 zips inside one another"),
    "parent path": (zipped({**CLEAN, "a/../../x": b""}), "a/../../x leads outside"),
    "windows parent path": (zipped({**CLEAN, "..\\x": b""}), "leads outside"),
    "absolute path": (zipped({**CLEAN, "/x": b""}), "/x leads outside"),
    "drive path": (zipped({**CLEAN, "C:/x": b""}), "C:/x leads outside"),
    "encrypted": (with_first_record_changed(zipped(CLEAN), 8, "<H", 1), "needs a password"),
    "bzip2": (zipped(CLEAN, zipfile.ZIP_BZIP2), "not compressed in the usual way"),
    "cut short": (zipped(CLEAN)[:-30], "damaged"),
    "empty": (b"", "damaged"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_refuses_a_bad_zip_and_says_why(kind):
    content, reason = REFUSED[kind]
    upload = find_in_archive(content, upload_mb=1, upload_files=50, upload_depth=2)
    assert upload.sources == {}
    assert reason in upload.problems["search.py"]


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_only_what_is_read_counts_towards_the_limits(pack):
    venv = {f"hw/.venv/lib/{number}.so": os.urandom(30_000) for number in range(100)}
    files = {**venv, "hw/film.mp4": bytes(1_500_000), "hw/search.py": SEARCH, "hw/state.py": STATE}
    upload = find_in_archive(pack(files), upload_mb=1, upload_files=50)
    assert (upload.sources, upload.problems) == (CLEAN, {})


@pytest.mark.parametrize("name", ["hw.tar", "hw.tar.gz", "HW.TGZ", "hw.tar (1).gz", "hw.tar-1.gz"])
def test_finds_files_in_a_tar_file(name):
    packed = tarred(
        {f"./hw/{file}": CLEAN[file] for file in CLEAN}, "w:gz" * (name != "hw.tar") or "w"
    )
    upload = find({name: packed})
    assert (upload.sources, upload.origins["state.py"]) == (CLEAN, f"{name}/hw/state.py")


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE])
def test_a_link_in_a_tar_file_is_not_a_source(kind):
    link = tarfile.TarInfo("search.py")
    link.type, link.linkname = kind, "state.py"
    upload = find_in_archive(tarred({"state.py": STATE, link: b""}))
    assert "is a link" in upload.problems["search.py"]


NOTEBOOK = b'{\n "cells": [{"source": [\n    "def search():\\n"\n]}],\n "nbformat": 4\n}'


@pytest.mark.parametrize(
    ("name", "content"),
    [("my_search.py", SEARCH), ("done/hw1.txt", SEARCH), ("a.ipynb", NOTEBOOK)],
)
def test_names_finished_work_beside_an_untouched_template(name, content):
    upload = find({name: content, "search.py": TEMPLATE, "state.py": STATE})
    assert upload.sources == {"search.py": TEMPLATE, "state.py": STATE}
    assert f"search.py has none of your work in it, but {name} seems to" in upload.problems[name]


def test_other_files_are_not_taken_for_finished_work():
    others = {"blank.py": TEMPLATE, "try_it.py": b"def main(): pass"}
    assert find({**others, "search.py": TEMPLATE, "state.py": STATE}).problems == {}
    assert find({"first_try.py": OTHER_SEARCH, **CLEAN}).problems == {}


def test_says_when_the_files_are_swapped():
    problems = find({"search.py": STATE, "state.py": SEARCH}).problems
    assert "search.py holds the code that belongs in state.py" in problems["search.py"]
    assert "state.py holds the code that belongs in search.py" in problems["state.py"]
    assert find({"search.py": SEARCH + STATE, "state.py": STATE}).problems == {}


def test_says_when_a_notebook_was_renamed():
    upload = find({"search.py": NOTEBOOK, "state.py": STATE})
    assert upload.sources == {"state.py": STATE}
    assert "search.py is a Jupyter notebook that was renamed" in upload.problems["search.py"]


@pytest.mark.parametrize(
    "line",
    [b"import os, extra", b"from extra import *", b"from . import extra", b"import lib.extra"],
)
def test_says_when_a_helper_file_is_ignored(line):
    files = {"search.py": line + b"\n" + SEARCH, "state.py": STATE, "extra.py": b"", "os.py": b""}
    (problem,) = find(files).problems.values()
    assert "search.py imports extra, but your extra.py is ignored" in problem


def test_a_refused_zip_does_not_cost_the_work_beside_it():
    assert find({"a.zip": b"damaged", **CLEAN}).sources == CLEAN
    beside_a_template = find({"a.zip": b"damaged", "search.py": TEMPLATE})
    assert "a.zip was refused" in beside_a_template.problems["search.py"]


def test_clutter_in_a_folder_does_not_cost_the_work_beside_it():
    clutter = {f"a{number}": b"" for number in range(30)}
    assert find_in_folder({**clutter, **CLEAN}, upload_files=10).sources == CLEAN
    assert "limit of 10 files" in find_in_folder(clutter, upload_files=10).problems["state.py"]


@pytest.mark.parametrize(
    ("encoding", "word"), [("latin-1", "\u00e9"), ("gbk", "\u641c"), ("utf-8", "\u641c")]
)
def test_a_coding_line_is_obeyed(encoding, word):
    saved = f"#!/bin/python\r\n# -*- coding: {encoding} -*-\r\nword = '{word}'".encode(encoding)
    statement = ast.parse(find({"search.py": saved}).sources["search.py"]).body[0]
    assert (statement.lineno, statement.value.value) == (3, word)


@pytest.mark.parametrize(
    "saved",
    [
        b"# Ren\xe9\x92s work\nword = 'caf\xe9'",
        b"# coding: utf-8\nword = 'caf\xe9'  # \x93",
        b"# coding: latin-1\nw\xf6rd = 'caf\xe9'",
        b"# coding: part 1\nword = 'caf\xc3\xa9'",
        b"# coding: hex\nword = 'caf\xc3\xa9'",
        "# coding: utf-16\nword = 'caf\u00e9'".encode("utf-16"),
    ],
)
def test_stray_bytes_and_odd_coding_lines_still_read(saved):
    statement = ast.parse(find({"search.py": saved}).sources["search.py"]).body[0]
    assert (statement.lineno, statement.value.value) == (2, "caf\u00e9")


def test_zipfile_is_not_imported_for_a_plain_folder(tmp_path):
    script = (
        "import pathlib, sys; sys.modules['zipfile'] = None\n"
        "from autograder.uploads.finder import Limits, find_files\n"
        "print(*find_files(pathlib.Path(sys.argv[1]), {'state.py': b''}, Limits()).sources)"
    )
    command = [sys.executable, "-c", script, write_folder(tmp_path, CLEAN)]
    assert subprocess.check_output(command, cwd=Path(__file__).parents[2]).strip() == b"state.py"


ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@seeded
@given(
    name=st.sampled_from(COPY_NAMES),
    folders=st.lists(st.sampled_from(["hw1", "My Work", "old", "\u4f5c\u4e1a"]), max_size=4),
    encoding=st.sampled_from(ENCODINGS),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    debris=st.sets(st.sampled_from(DEBRIS)),
    zips=st.integers(0, 2),
)
def test_any_mess_gives_the_clean_sources(name, folders, encoding, line_end, debris, zips):
    saved = SEARCH.decode().replace("\n", line_end).encode(encoding)
    assert fingerprint(saved) == fingerprint(SEARCH) != fingerprint(OTHER_SEARCH)
    files = {"handout/search.py": TEMPLATE, **dict.fromkeys(debris, OTHER_SEARCH)}
    files |= {"/".join([*folders, name]): saved, "/".join([*folders, "state.py"]): STATE}
    for _ in range(zips):
        files = {"hw.zip": zipped(files)}
    assert find(files).sources == CLEAN


def assert_accounts_for_each_file(upload):
    assert sorted([*upload.sources, *upload.problems]) == sorted(WANTED)
    assert upload.origins.keys() == upload.sources.keys()
    assert all(text.isprintable() for text in [*upload.origins.values(), *upload.problems.values()])


@pytest.mark.parametrize("whole", [zipped(CLEAN), tarred(CLEAN)], ids=["zip", "tgz"])
@seeded
@given(st.dictionaries(st.integers(0, 260), st.integers(0, 255), max_size=6))
def test_a_damaged_archive_never_raises_or_gives_wrong_text(whole, damage):
    content = bytes(damage.get(index, byte) for index, byte in enumerate(whole))
    upload = find_in_archive(content)
    assert_accounts_for_each_file(upload)
    assert upload.sources.items() <= CLEAN.items()


@seeded
@given(st.dictionaries(st.text(max_size=8), st.binary(max_size=30), max_size=4))
def test_any_names_and_bytes_give_printable_answers(folders):
    upload = find_in_archive(
        zipped({f"a{name}/search.py": saved for name, saved in folders.items()})
    )
    assert_accounts_for_each_file(upload)
    assert all("\r" not in source.decode() for source in upload.sources.values())
