"""Captures that each release wrote still open, whole and unchanged.

tests/fixtures/formatN/ has them, recorded on PoCL. Never regenerate them.
"""

import gzip
import re

import pytest

import harness
from harness import cldiverge

# The options of `record`, the program with its words, and the launches.
RECORDINGS = {
    "full": ([], "buffers sub-buffers", 3),
    "light": (["--light"], "buffers sub-buffers", 3),
    "images": ([], "images transfers", 4),
    "svm": ([], "pointers list-listed coarse", 2),
    "deferred": ([], "user_events launches", 3),
    "errors": ([], "errors large-group", 1),
}
FIXTURES = sorted(harness.TESTS.glob("fixtures/format*/*.db.gz"))


def kind_of(path):
    return path.name.split(".")[0]


@pytest.fixture(params=FIXTURES,
                ids=lambda path: f"{path.parent.name}-{kind_of(path)}")
def old(request, tmp_path):
    """Unpacks a fixture, and checks afterwards that no byte has changed."""
    data = gzip.decompress(request.param.read_bytes())
    path = tmp_path / "old" / request.param.stem
    path.parent.mkdir()
    path.write_bytes(data)
    yield path
    assert path.read_bytes() == data
    assert list(path.parent.iterdir()) == [path]


def test_there_is_a_fixture_of_each_kind():
    assert {kind_of(path) for path in FIXTURES} == set(RECORDINGS)


def test_there_are_fixtures_of_each_format():
    header = (harness.SOURCE / "lib/store/store.h").read_text()
    current = int(re.search(r"#define FORMAT_CURRENT (\d+)", header)[1])
    assert {path.parent.name for path in FIXTURES} == {
        f"format{number}" for number in range(1, current + 1)}


def test_an_old_capture_opens_and_checks(old):
    launches = RECORDINGS[kind_of(old)][2]
    shown = harness.show(old)
    assert shown["complete"]
    assert len(shown["launches"]) == launches
    cldiverge("check", old)
    cldiverge("audit", old)


def test_an_old_capture_keeps_its_failed_calls(old):
    causes = [call["cause"] for call in harness.show(old)["failed_calls"]]
    assert causes == (["8192 items; the device allows 4096"]
                      if kind_of(old) == "errors" else [])


def test_an_old_capture_replays(old, pocl):
    launches = RECORDINGS[kind_of(old)][2]
    harness.assert_identical(harness.replay(old, "--icd", pocl.icd), launches)


def test_an_old_capture_compares_with_a_new_one(old, tmp_path, pocl):
    flags, command, launches = RECORDINGS[kind_of(old)]
    name, *words = command.split()
    new = harness.record_scenario(tmp_path, name, *words, flags=flags, on=pocl)
    for pair in (old, new), (new, old):
        harness.assert_identical(cldiverge("diff", *pair, "--json").json,
                                 launches)
