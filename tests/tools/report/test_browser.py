"""The page in headless Chromium."""

import json
import shutil

import numpy as np
import pytest

import browser
import craft
import harness
from kernels import record_kernel
from reporting import (MARKUP, SOURCE, STEPS, capture, explained, hostile,
                       long_run, racy, replayed, report,
                       with_and_without_error)

pytestmark = pytest.mark.long

HEADING = "#launch h2"
# Of each text that has a colour of its own: its contrast with the card.
CONTRAST = """(() => {
    const light = text => text.match(/[\\d.]+/g).slice(0, 3).map(v => v / 255)
        .map(v => v < 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
        .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0.05);
    const ratio = light(getComputedStyle(e).color) / light(getComputedStyle(
        e.closest('header, section')).backgroundColor);
    return Math.max(ratio, 1 / ratio);
})()"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    program = shutil.which("chromium") or pytest.skip("no chromium installed")
    with browser.launched(program, tmp_path_factory.mktemp("profile")) as one:
        yield one


@pytest.fixture
def chromium(running):
    """No test may see an exception, a refusal or a request."""
    yield running
    assert running.problems() == []


def test_the_verdict_comes_first_and_the_findings_line_is_marked(chromium):
    page = explained()
    chromium.open(page.path)
    assert chromium.each("main > *", "e.id")[:3] == [
        "verdict", "findings", "launches"]
    assert chromium.each(".answers dt")[:3] == [
        "Cause", "Remedy", "First divergence"]
    assert "launch 1, plane: " in chromium.text(".answers")
    assert "same device and driver, with -DFAULT=1" in chromium.text("header")
    assert f"Launch {page.data['findings'][0]['launch']}," in chromium.text(
        HEADING)
    lines = {finding["line"] for finding in page.data["findings"]
             if "line" in finding}
    assert lines and lines == set(
        chromium.each("#source .finding-line", "+e.dataset.line"))
    assert all("FAULT" in text
               for text in chromium.each("#source .finding-line"))


@pytest.mark.parametrize("cause, tag, is_said", [
    ("unexplained", "out of time", False), ("data-race", "data-race", True)])
def test_an_unfinished_finding_says_so(chromium, tmp_path, cause, tag,
                                       is_said):
    page = explained()
    first = {**page.data["findings"][0], "cause": cause, "guess": False,
             "unfinished": True}
    data = json.dumps({**page.data, "findings": [first]})
    (tmp_path / "page.html").write_text(page.path.read_text().replace(
        page.texts("script")[0], data.replace("<", "\\u003c")))
    chromium.open(tmp_path / "page.html")
    assert chromium.each(".answers .tag")[0] == tag
    assert ("The time ran out" in chromium.text("#findings")) == is_said


def test_a_failed_call_is_named_at_the_top(chromium):
    chromium.open(report(*with_and_without_error(), status=2).path)
    assert "In B, clEnqueueNDRangeKernel" in chromium.text(".answers")
    assert "local_work_size = " in chromium.text("#failed-calls")


def test_builds_are_not_called_the_same_unless_all_was_seen(chromium,
                                                            tmp_path):
    unprobed = craft.edited(tmp_path / "run.db",
                            "UPDATE device SET platform = 'Unheard of'")
    chromium.open(report(unprobed, unprobed, status=0).path)
    assert "No difference in builds or settings was seen, but not all" in (
        chromium.text("#audit"))


def test_a_launch_has_both_images_their_difference_and_numbers(chromium):
    chromium.open(replayed().path)
    assert chromium.each("#launch figcaption") == [
        "Recorded", "Replayed", "Difference"]
    lit = chromium.each(".images canvas", """[...e.getContext('2d')
        .getImageData(0, 0, e.width, e.height).data]
        .filter((value, i) => i % 4 === 0 && value > 50).length""")
    assert lit[2] == 3
    assert "became NaN" in chromium.text(".histogram")
    assert "(20, 9)" in chromium.text("#launch")


def test_markup_stays_text(chromium):
    chromium.open(hostile().path)
    chromium.unfold()
    assert chromium.evaluate("window.pwned") is None
    assert chromium.each("img, main script") == []
    for section in "verdict", "launches", "launch", "source", "logs":
        assert MARKUP[:-1] + "\\u202e" in chromium.text(f"#{section}")
    assert "</script>" in chromium.text("#audit")


def test_the_policy_stops_a_script_that_got_in(running, tmp_path):
    spoilt = tmp_path / "spoilt.html"
    spoilt.write_text(replayed().path.read_text().replace(
        "<footer>", "<script>window.pwned=1</script><footer>"))
    running.open(spoilt)
    assert running.evaluate("window.pwned") is None
    assert "Content Security Policy" in str(running.problems())


def test_the_keyboard_reaches_and_drives_the_strip(chromium):
    chromium.open(replayed().path)
    for _ in range(40):
        chromium.press("Tab")
        if chromium.evaluate("document.activeElement.id") == "strip":
            break
    for key, heading in [("ArrowRight", "2, line"), ("Home", "0, plain"),
                         ("PageDown", "1, plane"), ("End", "2, line")]:
        chromium.press(key)
        assert heading in chromium.text(HEADING)
        assert heading in chromium.each("#strip", "e.ariaValueText")[0]


def test_a_click_and_an_address_choose_a_launch(chromium):
    chromium.open(replayed().path, fragment="#launch-2")
    assert "Launch 2" in chromium.text(HEADING)
    chromium.click("#strip", 0.2, 15)
    assert "Launch 0" in chromium.text(HEADING)


def test_launches_that_threads_issued_out_of_turn_keep_their_numbers(
        chromium, tmp_path):
    runs = [tmp_path / "a.db", tmp_path / "b.db"]
    for path, flags in zip(runs, ("", "-DFAULT=1")):
        with craft.editing(path, original=capture(flags)) as db:
            for old, new in (0, 9), (1, 0), (9, 1):
                db.execute("UPDATE command SET launch = ? WHERE launch = ?",
                           [new, old])
    chromium.open(report(*runs).path)
    chromium.each("#strip", "e.focus()")
    for key, heading in [("Home", "0, plane"), ("ArrowRight", "1, plain"),
                         ("End", "2, line")]:
        chromium.press(key)
        assert heading in chromium.text(HEADING)


def test_what_was_not_compared_is_at_the_top(chromium):
    longer = capture(steps=STEPS + " run:plain:16:auto:b0")
    chromium.open(report(longer, capture(), status=2).path)
    assert "Not compared\n1 of 4 launches: " in chromium.text("#verdict")
    assert chromium.each("main > *", "e.id")[1] == "gaps"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_contrast(chromium, scheme):
    chromium.open(explained().path, scheme)
    chromium.unfold()
    assert min(chromium.each("main :is(h1, p, a, dt, .badge, .tag, .dim)",
                             CONTRAST)) >= 4.5


def test_a_phone_needs_no_scrolling_sideways(chromium):
    chromium.open(explained().path, width=380)
    chromium.unfold()
    assert chromium.evaluate("document.documentElement.scrollWidth") <= 380


def test_unordered_access_is_shown(chromium):
    chromium.open(report(racy(), racy()).path)
    assert "Unordered access" in chromium.text("#verdict")
    assert "certain" in chromium.each("#order .tag")


def test_a_failed_build_shows_its_log(chromium):
    chromium.open(report(capture(), "--add-flags", "-DFAULT=nonesuch",
                         "--no-explain", status=2).path)
    assert "Failed\n3 of 3 launches: the build" in chromium.text(".answers")
    assert "nonesuch" in chromium.text("#logs")
    assert "-DFAULT=nonesuch" in chromium.text("#audit")
    chromium.unfold()
    assert "nonesuch" in chromium.text("#gaps")


def test_an_injected_flag_is_shown_with_its_culprit(chromium, tmp_path):
    (tmp_path / "k.cl").write_text(SOURCE)
    injected = harness.record(
        tmp_path / "run.db", harness.program("steps"), tmp_path / "k.cl", "",
        *STEPS.split(), on="pocl", env={"POCL_EXTRA_BUILD_FLAGS": "-DFAULT=1"})
    chromium.open(report(capture(), injected, "--abs", 3000).path)
    chromium.unfold()
    assert "-DFAULT=1\tPOCL_EXTRA_BUILD_FLAGS" in chromium.text("#audit")
    assert ("in B, POCL_EXTRA_BUILD_FLAGS added -DFAULT=1"
            in chromium.text(".answers"))
    assert "1 close" in chromium.text("#launches")


def test_both_sides_are_held_against_the_launch_in_double(chromium, tmp_path):
    terms = np.float32([1 << 24] + 4 * [1])
    run = record_kernel(tmp_path, """
        kernel void k(global float *sum, global const float *terms) {
            for (int i = 0; i < 5; i++) *sum += terms[i]; }""",
                        np.zeros(1, np.float32), terms, on="oclgrind")
    np.save(tmp_path / "sum.npy", np.float32([(1 << 24) + 4]))
    chromium.open(report(run, "--expect", f"sum={tmp_path / 'sum.npy'}",
                         "--budget", 600).path)
    assert "gives what the file holds" in chromium.text("#findings")
    assert "\t1 of 1\t4\t4" in chromium.text("#findings")


def test_the_digests_of_light_captures_are_no_numbers(chromium):
    runs = (capture(flags, record_flags=("--light",))
            for flags in ("", "-DFAULT=1"))
    chromium.open(report(*runs).path, fragment="#launch-2")
    assert "only digests" in chromium.text("#launch")


def test_100000_launches_make_few_elements(chromium):
    chromium.open(long_run(100_000).path, fragment="#launch-54321")
    assert "no details" in chromium.text("#launch")
    assert "--launches 54321" in chromium.text("#launch")
    chromium.unfold()
    assert len(chromium.each("*", "0")) < 2000


def test_a_labelled_field_is_shown_without_a_script_for_it(chromium, tmp_path):
    recorded = record_kernel(
        tmp_path, "kernel void k(global float *a) { *a = VALUE; }",
        np.zeros(1, np.float32), options="-DVALUE=1")
    path = report(recorded, "--flags", "-DVALUE=NAN", "--no-explain").path
    # The script knows new_nan, and would draw it in the histogram instead.
    path.write_text(path.read_text().replace('"new_nan":{', '"unknown":{'))
    chromium.open(path)
    rows = zip(chromium.each("#launch dt"), chromium.each("#launch dd"))
    assert ("New NaN", "1") in rows
