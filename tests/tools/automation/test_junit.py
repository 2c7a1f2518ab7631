"""--junit: always well-formed, and green only if the exit status is 0."""

import os
import pty
from xml.etree import ElementTree

import pytest

from automating import CHANGE, KERNELS, save_shards
from craft import edited
from harness import assert_trouble, cldiverge
from kernels import record_kernels

NASTY = "<&\"]]>\x01\x1b[31m\uffff\udcff"


def junit(folder, *arguments, **options):
    """Returns each case's one element by the case's name."""
    cldiverge(*arguments, "--junit", folder / "out.xml", **options)
    root = ElementTree.parse(folder / "out.xml").getroot()
    for group in root, *root:
        for key, tag in (("tests", "testcase"), ("failures", "failure"),
                         ("errors", "error"), ("skipped", "skipped")):
            assert int(group.get(key)) == len(list(group.iter(tag)))
    return {case.get("name"): case[0] for case in root.iter("testcase")}


def tags(cases):
    return {name: element.tag for name, element in cases.items()}


def test_replay_and_diff_fail_the_kernels_that_diverge(steps, tmp_path):
    expected = {"steady": "system-out", "scale": "failure", "wave": "failure",
                "whole run": "failure"}
    # On a terminal, so that there are colours to keep out of the file.
    master, terminal = pty.openpty()
    with os.fdopen(master), os.fdopen(terminal):
        cases = junit(tmp_path, "replay", steps, *CHANGE, "-o",
                      tmp_path / "new.db", stdout=terminal, status=1)
    assert tags(cases) == expected
    assert cases["scale"].get("message") == ("2 diverged; "
                                             "first diverged: launch 2")
    assert "height" in cases["wave"].text
    assert tags(junit(tmp_path, "diff", steps, tmp_path / "new.db",
                      status=1)) == expected
    assert set(tags(junit(tmp_path, "diff", steps, steps)).values()) == {
        "system-out"}


def test_any_text_is_well_formed(steps, tmp_path):
    capture, source = tmp_path / f"{NASTY}.db", tmp_path / "broken.cl"
    capture.write_bytes(steps.read_bytes())
    source.write_text(f"#error {NASTY}\n", errors="surrogateescape")
    cases = junit(tmp_path, "replay", capture, "--source", source, status=2)
    assert set(tags(cases).values()) == {"error"}
    assert '<&"]]>' in cases["steady"].text


def test_what_was_not_compared_does_not_pass(tmp_path):
    capture = edited(tmp_path / "run.db", "UPDATE command SET state = "
                     "'skipped', reason = 'lost' WHERE launch = 0")
    cases = junit(tmp_path, "diff", capture, capture, "--launches", 0,
                  status=2)
    assert sorted(tags(cases).values()) == ["error", "skipped"]


@pytest.mark.parametrize("command", ["replay", "diff", "combine"])
def test_an_error_replaces_an_earlier_pass(tmp_path, command):
    (tmp_path / "out.xml").write_text("<testsuites/>")
    cases = junit(tmp_path, command, "absent.db", "absent.db", status=2)
    assert tags(cases) == {"whole run": "error"}
    assert "absent.db" in cases["whole run"].text


def test_a_bad_option_replaces_an_earlier_pass(tmp_path):
    (tmp_path / "out.xml").write_text("<testsuites/>")
    cases = junit(tmp_path, "replay", "run.db", "--expect", "0=absent.npy",
                  status=2)
    assert "absent.npy" in cases["whole run"].text


@pytest.mark.parametrize("command", ["replay", "combine", "diff"])
@pytest.mark.parametrize("words", [["--ulps"], ["-cl-fast-relaxed-math"],
                                   ["--ulp", "few"], ["-xo"]])
def test_a_misspelt_option_replaces_an_earlier_pass(tmp_path, command, words):
    (tmp_path / "out.xml").write_text("<testsuites/>")
    cases = junit(tmp_path, command, "a.db", "b.db", *words, status=2)
    assert tags(cases) == {"whole run": "error"}
    assert words[0][:2] in cases["whole run"].text


def test_a_bad_option_replaces_a_shards_earlier_pass(tmp_path):
    (tmp_path / "out.1.xml").write_text("<testsuites/>")
    cldiverge("replay", "run.db", "--ulp", "few", "--shard", "1/2", "--junit",
              tmp_path / "out.%r.xml", status=2)
    assert "few" in (tmp_path / "out.1.xml").read_text()


def test_a_capture_is_not_overwritten(steps):
    assert_trouble(cldiverge("replay", "--junit", steps, steps, status=2),
                   "not XML")


@pytest.mark.long
def test_100000_launches_make_a_small_file(tmp_path):
    capture = record_kernels(tmp_path, KERNELS, "steady*50000", "scale*50000")
    parts = save_shards(tmp_path, 2, capture, *CHANGE)
    cases = junit(tmp_path, "combine", *parts, status=1)
    assert cases["scale"].get("message").startswith("50,000 diverged")
    assert (tmp_path / "out.xml").stat().st_size < 4096
