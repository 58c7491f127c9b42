"""A mistake has one id, in whichever part it is made."""

import pytest

from tests.support import ROOT
from tests.support.courses import searchlab


@pytest.mark.slow
def test_one_mistake_has_one_row_in_the_class_report(tmp_path):
    for file, function in ("search", "breadth_first_search"), ("explore", "depth_first_search"):
        folder = tmp_path / "class" / file
        folder.mkdir(parents=True)
        for name in "search", "state", "explore":
            source = (ROOT / "solution" / f"{name}.py").read_text(encoding="utf-8")
            if name == file:
                source += f"\n_right = {function}\n{function} = lambda *given: _right(*given)[1:]\n"
            (folder / f"{name}.py").write_text(source, encoding="utf-8")
    out = tmp_path / "out"
    searchlab(ROOT, "batch", tmp_path / "class", "--out", out, "--parts", "bfs,explore")
    page = (out / "report.html").read_text(encoding="utf-8")
    [row] = [row for row in page.split("<tr>") if "Its id is path_lacks_start" in row]
    assert row.count("<li>") == 2 and "start_left_out" not in page
