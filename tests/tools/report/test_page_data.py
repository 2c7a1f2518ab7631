"""What `report` puts into its page, without a browser."""

import base64
import hashlib
import math
import re
import shutil

import numpy as np
import pytest

import harness
from harness import assert_trouble, cldiverge
from reporting import (FAULTY, HEIGHT, MARKUP, ON, SOURCE, STEPS, WIDTH,
                       capture, explained, grid, hostile, long_run, racy,
                       replayed, report, with_texts, wrong_cells)

LIMIT = 10_000_000
NO_DRIVER = {"OCL_ICD_VENDORS": "/nonexistent", "OCL_ICD_FILENAMES": None}


def test_a_chain_that_took_recorded_results_is_no_pass():
    partial = capture(record_flags=("--launches", "2"))
    options = (*FAULTY, "--abs", 10000)
    assert report(partial, *options, "--no-explain",
                  status=0).data["verdict"] == "close"
    harness.replay(partial, *options, "--chain", status=2, **ON)
    page = report(partial, *options, "--chain", "--no-explain", status=2)
    assert page.data["verdict"] == "skipped"
    assert any("recorded results" in gap for gap in page.data["gaps"])


def test_the_verdict_is_that_of_replay():
    page, replay = replayed(), harness.replay(capture(), *FAULTY, status=1,
                                              **ON)
    for key in "summary", "first_divergence":
        assert page.data[key] == page.result.json[key] == replay[key]
    assert page.result.json["bytes"] == page.path.stat().st_size
    assert page.texts("h1") == ["The results differ"]
    assert [row[2] for row in page.rows] == [0, 2, 2]


def test_a_map_shows_just_the_planted_errors():
    heatmap, = replayed().details(1)["maps"]
    assert (heatmap["width"], heatmap["height"]) == (WIDTH, HEIGHT)
    assert wrong_cells(heatmap) == {(5, 3), (20, 9), (1, 14)}
    levels, peak = grid(heatmap), WIDTH + 100 * (HEIGHT - 1)
    assert levels[14, 1] == 255
    assert levels[9, 20] == round(217 + 12 * math.log10(300 / peak))
    recorded, other = grid(heatmap, "reference"), grid(heatmap, "other")
    assert (np.diff(recorded[:, 0, 0].astype(int)) > 0).all()
    assert other[9, 20] > recorded[9, 20] and other[14, 1] == 255


def test_the_worst_values_come_worst_first():
    values = replayed().details(1)["differences"][0]["worst_values"]
    assert [(each["at"], float(each["reference"]), each.get("gap"))
            for each in values] == [([1, 14], 1402, None),
                                    ([20, 9], 921, 300), ([5, 3], 306, 0.5)]


def test_a_cell_keeps_the_error_of_any_element():
    heatmap, = replayed().details(2)["maps"]
    assert heatmap["shape"] == "line" and heatmap["cell_width"] > 1
    assert wrong_cells(heatmap) == {(index // heatmap["cell_width"], 0)
                                    for index in (7, 1007, 2007)}


def test_two_captures_need_no_device_and_give_the_same_maps():
    page = report(capture(), capture("-DFAULT=1"), env=NO_DRIVER)
    for launch in 1, 2:
        assert (page.details(launch)["maps"]
                == replayed().details(launch)["maps"])
    assert page.data["read_summary"]["diverged"] == 1
    assert "of 3 launches; 1 diverged of 1 read" in page.result.stdout
    added, = page.data["audits"][1]["builds"][0]["baseline"]["added"]
    assert added["flag"] == "-DFAULT=1"


def test_a_launch_points_to_its_kernel():
    place = replayed().details(1)["source"]
    assert replayed().data["listings"][place["listing"]]["text"] == SOURCE
    assert (place["line"], place["last_line"]) == (5, 13)


def test_the_policy_allows_only_the_script_and_the_style():
    page = hostile()
    policy, = (attributes["content"] for _, attributes, _ in page.elements
               if attributes.get("http-equiv") == "Content-Security-Policy")
    rules = dict(rule.split(None, 1) for rule in policy.split(";"))
    assert rules["default-src"] == "'none'"
    for tag in "script", "style":
        digest = hashlib.sha256(page.texts(tag)[-1].encode()).digest()
        assert (rules[f"{tag}-src"]
                == f"'sha256-{base64.b64encode(digest).decode()}'")
        assert not re.search(r"innerHTML|https?:|url\(", page.texts(tag)[-1])


def test_markup_from_a_capture_stays_data():
    page = hostile()
    assert ([element[:2] for element in page.elements]
            == [element[:2] for element in replayed().elements])
    assert "<" not in page.texts("script")[0]
    assert page.details(1)["kernel"] == "plane" + MARKUP
    assert page.data["logs"][0]["text"] == MARKUP
    assert MARKUP in page.data["listings"][0]["text"]


def test_the_same_results_are_status_0():
    page = report(capture(), capture(), status=0)
    assert page.texts("h1") == ["The results are identical"]
    assert page.data["gaps"] == page.data["details"] == []


def test_a_tolerance_and_a_selection_are_heeded_and_named():
    page = report(capture(), capture("-DFAULT=1"), "--kernel", "line",
                  "--abs", 3000, status=0)
    assert page.data["verdict"] == "close"
    assert [row[:3] for row in page.rows] == [[2, 0, 1]]
    assert "left out" in page.data["gaps"][0]


def test_a_launch_of_one_run_alone_is_never_the_same():
    longer = capture(steps=STEPS + " run:plain:16:auto:b0")
    page = report(capture(), longer, status=2)
    assert "not all could be compared" in page.texts("h1")[0]
    assert "1 launch that only B has" in page.data["gaps"][0]


def test_a_fault_counts_even_if_the_results_are_identical():
    page = report(racy(), racy())
    assert page.texts("h1") == [
        "The results are identical, but a fault was found"]


def test_a_build_that_fails_is_shown_with_its_log():
    page = report(capture(), "--add-flags", "-DFAULT=nonesuch", "--no-explain",
                  status=2)
    assert page.data["summary"]["failed"] == 3
    assert page.texts("h1") == ["Launches failed"]
    log, = (each for each in page.data["logs"] if each["failed"])
    assert log["side"] == "replayed" and "nonesuch" in log["text"]


@pytest.mark.parametrize("arguments, words", [
    ((), "no capture given"),
    (("a", "b", "c"), "one capture or two"),
    (("a", "b", "--chain"), "--chain is for a replay"),
    (("a", "--budget", "0"), "--budget"),
    (("absent.db",), "absent.db"),
    (("a", "-o", ""), "-o PAGE.html"),
    (("a", "-o", "absent/page.html"), "absent/page.html"),
    (("a", "-o", "."), "not a regular file"),
])
def test_bad_usage(tmp_path, arguments, words):
    assert_trouble(cldiverge("report", "-o", "page.html", *arguments,
                             status=2, cwd=tmp_path, **ON), words)
    assert not list(tmp_path.iterdir())


def test_only_force_replaces_a_file_and_never_a_capture(tmp_path):
    page, copy = tmp_path / "page.html", tmp_path / "copy.db"
    shutil.copy(capture(), copy)
    command = "report", capture(), capture(), "-o"
    cldiverge(*command, page, **ON)
    old = page.read_text() + "old"
    page.write_text(old)
    assert_trouble(cldiverge(*command, page, status=2, **ON), "--force")
    assert_trouble(cldiverge(*command, copy, "--force", status=2, **ON),
                   "is a capture")
    assert page.read_text() == old
    assert copy.read_bytes() == capture().read_bytes()
    assert "Wrote" in cldiverge(*command, page, "--force", **ON).stdout
    assert not page.read_text().endswith("old")


@pytest.mark.long
def test_findings_are_those_of_explain():
    own = cldiverge("explain", capture(), *FAULTY, "--budget", 600, "--json",
                    status=1, **ON).json["findings"]
    assert own and [
        [finding.get(key) for key in ("kernel", "cause", "line", "flags")]
        for finding in explained().data["findings"]] == [
        [finding.get(key) for key in ("kernel", "cause", "line", "flags")]
        for finding in own]


@pytest.mark.long
def test_a_budget_that_runs_out_is_named():
    data = report(capture(), *FAULTY, "--budget", 1e-6).data
    assert data["explained"] == "partly"
    assert "time ran out" in data["unexamined"][0]
    assert data["summary"] == replayed().data["summary"]


@pytest.mark.long
def test_a_file_of_expect_is_the_reference_of_the_map(tmp_path):
    expected = np.arange(2048, dtype=np.int32)
    expected[1500] = -1
    np.save(tmp_path / "a.npy", expected)
    page = report(capture(), "--kernel", "line", "--no-explain", "--expect",
                  f"a={tmp_path / 'a.npy'}")
    value, = page.details(2)["differences"][0]["worst_values"]
    assert (value["index"], value["reference"]) == (1500, "-1")


@pytest.mark.long
def test_a_diff_does_not_paint_what_the_launch_left_alone():
    steps = f"{STEPS} run:line:1000:auto:b1"
    page = report(capture(steps=steps), capture("-DFAULT=1", steps))
    assert wrong_cells(page.details(3)["maps"][0]) == {(1, 0)}


@pytest.mark.long
def test_rows_are_found_in_a_buffer_with_room_to_spare():
    steps = f"zeros:500 run:plane:32x16:auto:b0,i{WIDTH},i{HEIGHT}"
    page = report(capture("", steps), capture("-DFAULT=1", steps))
    assert (wrong_cells(page.details(0)["maps"][0])
            == wrong_cells(replayed().details(1)["maps"][0]))


@pytest.mark.long
def test_rows_are_found_where_work_items_take_square_blocks():
    source = """kernel void k(global int *a, int side) {
        a[2 * get_global_id(1) * side + 2 * get_global_id(0)] = FAULT; }"""
    steps = "zeros:256 run:k:8x8:auto:b0,i16"
    page = report(*(capture(f"-DFAULT={fault}", steps, source)
                    for fault in (0, 1)))
    assert page.details(0)["maps"][0]["width"] == 16


@pytest.mark.long
def test_members_are_held_against_their_own_peaks():
    source = """struct body { float mass, speed; };
        kernel void k(global struct body *b) { int i = get_global_id(0);
            b[i].mass = 1e6f + (i == 2) * FAULT * 100;
            b[i].speed = 1 + (i == 5) * FAULT * 0.5f; }"""
    page = report(*(capture(f"-DFAULT={fault}", "zeros:16 run:k:8:auto:b0",
                            source) for fault in (0, 1)))
    values = page.details(0)["differences"][0]["worst_values"]
    assert [(each["index"], each["path"]) for each in values] == [
        (5, ".speed"), (2, ".mass")]


@pytest.mark.long
def test_an_image_has_its_own_rows_and_colours(tmp_path):
    run = harness.record(tmp_path / "run.db", harness.program("images"),
                         "types", on="pocl")
    page = report(run, "--add-flags", "-DFACTOR=5", "--no-explain", on="pocl")
    heatmaps = [details["maps"][0] for details in page.data["details"]]
    assert {(5, 3, 3), (5, 6, 3)} <= {
        (each["width"], each["height"], each["channels"])
        for each in heatmaps if each["shape"] == "image"}


@pytest.mark.long
def test_a_light_capture_gets_maps_from_its_replay():
    light = capture(record_flags=("--light",))
    page = report(light, *FAULTY, "--no-explain")
    assert page.details(1)["maps"] == replayed().details(1)["maps"]


@pytest.mark.long
def test_huge_texts_are_cut_and_the_cut_is_named():
    source = "// <<<<<<<<<<<<<<<<<<<<<<<\n" * 200_000 + SOURCE
    page = report(*(with_texts(capture(flags), "<é" * 200_000,
                               "<" * 5_000_000, source)
                    for flags in ("", "-DFAULT=1")))
    assert page.path.stat().st_size < LIMIT
    assert {"logs", "audits", "sides"} <= set(page.data["cut"])
    listing, = page.data["listings"]
    assert not listing["whole"]
    lines, skipped = listing["text"].splitlines(), listing["first_line"] - 1
    assert lines == source.splitlines()[skipped:skipped + len(lines)]


@pytest.mark.long
def test_maps_give_way_before_numbers_do():
    source = """kernel void k(global uchar4 *a) {
        a[get_global_id(1) * 320 + get_global_id(0)] += (uchar4)(STEP); }"""
    steps = "count:76800" + 20 * " run:k:320x240:auto:b0"
    page = report(*(capture(f"-DSTEP={step}", steps, source, on="pocl")
                    for step in (1, 2)))
    assert page.path.stat().st_size < LIMIT
    has_maps = [bool(each["maps"]) for each in page.data["details"]]
    assert len(has_maps) == 20 and has_maps[0] and not has_maps[-1]


@pytest.mark.long
def test_100000_launches_each_have_a_row():
    page = long_run(100_000)
    assert page.path.stat().st_size < LIMIT
    assert [row[2] for row in page.rows] == [0] * 10_000 + [2] * 90_000
    first, worst, *others = page.data["details"]
    assert first["launch"] == 10_000 and "first divergence" in first["why"][0]
    assert worst["launch"] == page.data["worst"]["launch"]
    assert max(np.diff(sorted(each["launch"] for each in others))) < 1000


@pytest.mark.long
def test_more_launches_are_thinned():
    page = long_run(120_000)
    assert page.data["summary"]["diverged"] == 108_000
    assert len(page.rows) < 2 * 120_000 / page.data["per_interval"]
    assert {row[2] for row in page.rows} == {0, 2}
