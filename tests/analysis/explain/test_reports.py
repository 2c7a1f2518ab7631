"""A program from a public report gets its cause and line; its twin none."""

import re

import pytest

from bug_reports import accusations, explain_program, miss, programs

pytest.importorskip("pyopencl", reason="python3-pyopencl is not installed")
pytestmark = pytest.mark.long
each_program = pytest.mark.parametrize(
    "path", programs(), ids=lambda path: f"{path.parent.name}-{path.stem}")


@each_program
def test_program(tmp_path, path):
    report = explain_program(tmp_path, path, False)
    known = re.search(r"^# missed: (.*)", path.read_text(), re.M)
    if known and miss(path, report):
        pytest.xfail(known[1])
    assert miss(path, report) is None, report


@each_program
def test_twin(tmp_path, path):
    report = explain_program(tmp_path, path, True)
    assert report and accusations(path, report) == []
