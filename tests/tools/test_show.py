"""`show`: the summary of a run, and one launch."""

import numpy as np
import pytest

from harness import assert_trouble, cldiverge, program, record, show
from kernels import record_kernel

SOURCE = """// \x1b[31m a comment above
typedef struct { char on; float gain; } setting;
kernel void k(global REAL *data, setting s, local int *tile, global int *none)
{
    if (get_global_id(0) >= 2)
        data[get_global_id(0)] *= s.gain;
}
// a comment below
"""
SETTING = np.dtype([("on", "i1"), ("gain", "f4")], align=True)
LAUNCHES = 40


@pytest.fixture(scope="module")
def capture(tmp_path_factory):
    return record_kernel(
        tmp_path_factory.mktemp("show"), SOURCE,
        np.arange(16, dtype=np.float32).reshape(8, 2),
        np.array((1, 0.5), SETTING), "local:64", "null",
        options="-DREAL=float2", launches=LAUNCHES)


def test_summary_fits_a_screen(capture):
    text = cldiverge("show", capture).stdout
    assert len(text.splitlines()) <= 24
    for words in ("complete", "any_kernel", "-DREAL=float2", "and 35 more",
                  show(capture)["devices"][0]["name"]):
        assert words in text
    assert "\x1b" not in text


def test_lists_follow_the_selection(capture):
    whole = show(capture)
    assert whole["complete"]
    assert [(each["launch"], each["kernel"]) for each in whole["launches"]] \
        == [(number, "k") for number in range(LAUNCHES)]
    part = show(capture, "--launches", "3,38-")
    assert [each["launch"] for each in part["launches"]] == [3, 38, 39]
    for options, count in (["--all"], LAUNCHES), (["--launches=3,38-"], 3):
        text = cldiverge("show", capture, *options).stdout
        assert text.count("global 8, local auto") == count


def test_launch_has_typed_values_and_its_own_lines(capture):
    text = cldiverge("show", capture, 0).stdout
    for words in ("8 x float2, 6 changed", "[2]  (4, 5) -> (2, 2.5)",
                  "setting s: {on=1, gain=0.5}", "64 B of local memory",
                  "none: NULL", "3  kernel void k("):
        assert words in text
    assert "a comment" not in text
    whole = cldiverge("show", capture, 0, "--source").stdout
    assert "\\x1b[31m a comment above" in whole and "comment below" in whole


def test_launch_as_json(capture):
    launch, = show(capture, 1, "--first", 7, "--count", 9)["launches"]
    data, setting, tile, none = launch["arguments"]
    assert (launch["global"], launch["lines"]) == ([8], [3, 7])
    assert (data["before"], data["after"]) == ([[7, 7.5]], [[3.5, 3.75]])
    assert setting["value"] == {"on": 1, "gain": 0.5}
    assert (tile["kind"], none["kind"]) == ("local", "null")
    assert launch["source"] == SOURCE


def test_type_can_be_given(capture):
    launch, = show(capture, 0, "--type", "k:data=uint")["launches"]
    assert launch["arguments"][0]["after"][0] == 0x40000000


def test_works_without_libclang(capture):
    text = cldiverge("show", capture, 0,
                     env={"CLDIVERGE_LIBCLANG": "/nonexistent"}).stdout
    assert "libclang is not installed" in text and "kernel void k(" in text


@pytest.mark.parametrize("arguments, words", [
    ([LAUNCHES], f"no launch {LAUNCHES}"),
    (["first"], "not a launch number"),
    ([1, 2], "too many"),
    (["--kernel", "other*"], "matches no launch"),
    (["--source"], "need a launch"),
    ([0, "--type", "k:1=int"], "matches no"),
])
def test_bad_requests(capture, arguments, words):
    assert_trouble(cldiverge("show", capture, *arguments, status=2), words)


def test_no_launches_is_no_pass(tmp_path):
    capture = record(tmp_path / "run.db", program("any_kernel"),
                     "kernel void k(void) {}", "", 1, 0, status=None)
    assert_trouble(cldiverge("show", capture, status=2), "no launches")
