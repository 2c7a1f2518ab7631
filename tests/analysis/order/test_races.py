"""The planted races of programs/races.c, and their ordered twins."""

import pytest

import harness

WRITE = "clEnqueueWriteBuffer"
READ = "clEnqueueReadBuffer"
FILL = "clEnqueueFillBuffer"
COPY = "clEnqueueCopyBuffer"
MAP = "clEnqueueMapBuffer"

# Kind, the two kernels or calls, and the first byte at issue.
PLANTED = {
    "write_launch": ("race", WRITE, "consume", 0),
    "launch_read": ("race", "produce", READ, 0),
    "barrier": ("race", "produce", "consume", 0),
    "halves": ("race", "produce", "produce", 512),
    "sub_buffers": ("race", FILL, COPY, 2047),
    "rectangles": ("race", WRITE + "Rect", READ + "Rect", 3 * 64 + 31),
    "images": ("race", "clEnqueueWriteImage", "clEnqueueCopyImageToBuffer",
               (2 * 16 + 7) * 4),
    "svm": ("race", "clEnqueueSVMMemFill", "clEnqueueSVMMemcpy", 0),
    "user_event": ("race", "produce", "consume", 0),
    "polling": ("race", WRITE, FILL, 0),
    "callback": ("race", COPY, COPY, 0),
    "threads": ("race", WRITE, READ, 0),
    "still_mapped": ("still-mapped", MAP, "consume", 0),
    "written_while_mapped": ("still-mapped", MAP, "produce", 0),
    "unmap_read": ("race", "clEnqueueUnmapMemObject", READ, 0),
    "source_changed": ("source-changed", WRITE, None, 0),
    "source_unmapped": ("source-changed", WRITE, None, 0),
    "source_rows": ("source-changed", WRITE + "Rect", None, 0),
    "never_awaited": ("never-awaited", READ, None, 0),
}

# Faults of one kind would be grouped, so those go into different runs.
RUNS = [
    ("write_launch", "launch_read", "barrier", "halves", "sub_buffers",
     "rectangles", "images", "polling", "callback", "still_mapped",
     "written_while_mapped", "unmap_read", "source_changed", "never_awaited"),
    ("user_event", "threads", "source_unmapped"),
    ("svm", "source_rows"),
]


def record(folder, *words, **options):
    return harness.record_scenario(folder, "races", *words, **options)


def order(capture, *launch):
    result = harness.cldiverge("show", capture, *launch, "--json", status=None)
    report = result.json["order"]
    # To `show`, a capture without launches is trouble.
    empty = result.json.get("launches") == []
    assert result.status == (1 if report["certain"] else 2 if empty else 0)
    return report


def outline(finding):
    first, second = (
        participant and (participant["kernel"] or participant["call"])
        for participant in (finding["first"], finding["second"]))
    return finding["kind"], first, second, finding["offset"]


def order_lines(capture, *flags):
    text = harness.cldiverge("show", capture, *flags, status=(0, 1)).stdout
    return text[text.index("\nOrder "):].split("\n\n")[0].strip().splitlines()


def assert_finds_planted(capture, names):
    report = order(capture)
    assert list(map(outline, report["findings"])) == [
        PLANTED[name] for name in names]
    assert (report["certain"], report["possible"]) == (len(names), 0)
    assert all(finding["count"] == 1 for finding in report["findings"])


@pytest.fixture(scope="module")
def racy(tmp_path_factory):
    return record(tmp_path_factory.mktemp("racy"), "racy", *RUNS[0])


def test_many_planted_races_are_found(racy):
    assert_finds_planted(racy, RUNS[0])


@pytest.mark.parametrize("names", RUNS[1:], ids="-".join)
def test_the_other_planted_races_are_found(tmp_path, names):
    assert_finds_planted(record(tmp_path, "racy", *names), names)


def test_no_twin_is_accused(tmp_path):
    report = order(record(tmp_path, "ordered"))
    assert report["checked"] and report["findings"] == []


@pytest.mark.long
@pytest.mark.parametrize("runtime", ["intel", "pocl7", "nvidia"])
@pytest.mark.parametrize("mode", ["racy", "ordered"])
def test_other_runtimes(tmp_path, runtime, mode):
    capture = record(tmp_path, mode, *RUNS[0], on=runtime)
    assert_finds_planted(capture, RUNS[0] if mode == "racy" else [])


@pytest.mark.parametrize("doubt", ["thread-locks", "blocking-write"])
def test_what_could_be_excused_is_only_possible(tmp_path, doubt):
    report = order(record(tmp_path, "racy", doubt.replace("-", "_")))
    finding, = report["findings"]
    assert (report["certain"], report["possible"]) == (0, 1)
    assert (finding["certain"], finding["doubt"]) == (False, doubt)


def test_the_text_names_both_sides_and_fits_a_screen(racy):
    lines = order_lines(racy)
    assert f"{len(RUNS[0])} unordered accesses" in lines[0]
    assert "certain: nothing orders two commands on buffer 1" in lines[1]
    assert f"{WRITE} (command 2, before any launch, queue 1)" in lines[2]
    assert "record --break-at 2" in lines[3]
    assert "launch 0 (consume, argument 0 'in', queue 2)" in lines[4]
    assert len(lines) <= 17 and "--all" in lines[-1]
    everything = "\n".join(order_lines(racy, "--all"))
    assert everything.count("certain: ") == len(RUNS[0])


def test_one_launch_is_shown_with_its_own_findings(racy):
    finding, = order(racy, 1)["findings"]
    assert outline(finding) == PLANTED["launch_read"]
    assert "launch 1 (produce" in order_lines(racy, 1)[2]


@pytest.mark.parametrize("name", ["still_mapped", "source_changed",
                                  "never_awaited"])
@pytest.mark.parametrize("mode", ["racy", "ordered"])
def test_one_queue_in_order_has_faults_too(tmp_path, name, mode):
    findings = order(record(tmp_path, mode, name))["findings"]
    assert list(map(outline, findings)) == [PLANTED[name]] * (mode == "racy")


def test_it_says_when_nothing_was_found_or_could_be(tmp_path):
    capture = record(tmp_path, "ordered", "launch_read")
    assert order_lines(capture) == ["Order      no unordered access found"]

    harness.replay(capture, "-o", tmp_path / "replay.db")
    assert "not checked: a replay" in order_lines(tmp_path / "replay.db")[0]

    record(tmp_path, "racy", "launch_read",
           flags=["--force", "--kernel", "produce"])
    report = order(capture)
    assert not report["checked"] and "--kernel" in report["notes"][0]
