"""A recording is all its processes, for every command."""

import shlex
import shutil
from xml.etree import ElementTree

import pytest

import craft
import harness
from harness import assert_trouble, cldiverge, program

ON = {"on": "oclgrind"}
SOURCE = """
kernel void step(global float *a) { a[get_global_id(0)] += 1; }
kernel void tuned(global float *a) { a[get_global_id(0)] *= FACTOR; }
kernel void add(global float *a, float b) { a[get_global_id(0)] += b; }
kernel void flawed(global float *a, float b) {
    a[get_global_id(0)] = b + (b == FACTOR);
}
kernel void racy(global float *a) { a[0] += get_global_id(0); }
"""


def runs(kernel, factor=2, size=16, before=""):
    """A process of the suite, as a shell command."""
    return before + shlex.join([
        str(program("steps")), "suite.cl", f"-DFACTOR={factor}",
        f"floats:{size}", f"run:{kernel}:{size}:auto:b0", "read:0"])


def idle():
    return f"{program('lifecycle')} plain 0"


def suite(folder, name, *processes):
    (folder / "suite.cl").write_text(SOURCE)
    harness.run_recorded(name, "sh", "-ec", "; ".join(processes), cwd=folder,
                         **ON)
    return folder / name


@pytest.fixture(scope="module")
def base():
    return suite(harness.new_folder(), "base.db", runs("step"), runs("tuned"),
                 runs("step", size=32))


@pytest.fixture(scope="module")
def changed():
    """Only its second process differs."""
    return suite(harness.new_folder(), "changed.db", runs("step"),
                 runs("tuned", 3), runs("step", size=32))


def outcomes(report):
    return sorted((*(file.rsplit("/", 1)[-1] for file in process["files"]),
                   process["status"]) for process in report["processes"])


def test_diff_finds_a_difference_in_a_later_process(base, changed, tmp_path):
    report = cldiverge("diff", base, changed, "--json", "--junit",
                       tmp_path / "junit.xml", status=1).json
    assert outcomes(report) == [("base.2.db", "changed.2.db", 1),
                                ("base.3.db", "changed.3.db", 0),
                                ("base.db", "changed.db", 0)]
    assert report["verdict"] == "diverged"
    assert report["first_divergence"]["kernel"] == "tuned"
    assert (report["summary"]["launches"], len(report["launches"])) == (3, 3)
    junit = ElementTree.parse(tmp_path / "junit.xml")
    failing = junit.findall(".//failure/..")
    assert [case.get("name") for case in failing] == ["tuned", "whole run"]
    text = cldiverge("diff", base, changed, status=1).stdout
    assert "changed.2.db: different" in text.splitlines()[0]


def test_processes_are_paired_by_their_work(base, tmp_path):
    other = suite(tmp_path, "other.db", runs("step", size=32), idle(),
                  runs("step"), runs("tuned"))
    report = cldiverge("diff", base, other, "--kernel", "*", "--json").json
    assert outcomes(report) == [("base.2.db", "other.4.db", 0),
                                ("base.3.db", "other.db", 0),
                                ("base.db", "other.3.db", 0)]


@pytest.mark.parametrize("command", ["diff", "audit", "report"])
def test_a_process_that_one_run_lacks_is_no_pass(base, tmp_path, command):
    short = suite(tmp_path, "short.db", runs("step"), runs("step", size=32))
    page = ["-o", tmp_path / "page.html", "--force"] * (command == "report")
    for pair in (base, short), (short, base):
        report = cldiverge(command, *pair, *page, "--json", status=2).json
        assert ("base.2.db", 2) in outcomes(report)
        assert command == "audit" or report["verdict"] == "skipped"


def test_one_process_can_be_named(base, changed):
    cldiverge("diff", base.with_name("base.1.db"),
              changed.with_name("changed.1.db"))
    cldiverge("diff", base.with_name("base.2.db"),
              changed.with_name("changed.2.db"), status=1)
    report = cldiverge("diff", base, base.with_name("base.3.db"), "--json",
                       status=None).json
    assert "processes" not in report


def test_a_rule_may_match_in_any_process(base, changed, tmp_path):
    for command in ["diff"], ["report", "-o", tmp_path / "page.html"]:
        assert_trouble(cldiverge(*command, base, changed, "--type",
                                 "absent:0=int", status=2), "absent")
        cldiverge(*command, base, changed, "--type", "tuned:0=int", status=1)


def test_replay_takes_every_process_once(base, tmp_path):
    harness.assert_identical(harness.replay(base, **ON), 3)
    harness.assert_identical(
        harness.replay(*sorted(base.parent.glob("*.db")), **ON), 3)
    report = harness.replay(base, "--add-flags", "-DFACTOR=5", "-o",
                            tmp_path / "out.db", status=1, **ON)
    assert report["summary"]["diverged"] == 1
    assert harness.show(tmp_path / "out.db")["launches"][0]["kernel"] == "step"


def test_a_saved_replay_has_every_process(tmp_path):
    path = suite(tmp_path, "run.db", idle(), runs("step"), runs("tuned"))
    same, other = tmp_path / "same.db", tmp_path / "other.db"
    harness.replay(path, "-o", same, **ON)
    harness.replay(path, "-o", other, "--add-flags", "-DFACTOR=5", status=1,
                   **ON)
    assert outcomes(cldiverge("diff", same, other, "--json", status=1).json
                    ) == [("same.2.db", "other.2.db", 1),
                          ("same.db", "other.db", 0)]
    cldiverge("diff", path, same, "--kernel", "*")
    (tmp_path / "same.2.db").unlink()
    cldiverge("check", same, status=2)

    own = suite(tmp_path, "same.2.db", runs("racy"))
    harness.replay(path, "-o", same, "--force", status=2, **ON)
    assert harness.show(own)["launches"][0]["kernel"] == "racy"


def test_a_launch_is_taken_from_the_process_that_has_it(tmp_path):
    path = suite(tmp_path, "run.db", idle(), runs("step"), runs("tuned"))
    cldiverge("export", path, "--kernel", "tuned", "--format", "capture",
              "-o", tmp_path / "small.db")
    assert "tuned" in cldiverge("show", tmp_path / "small.db", 0).stdout
    assert "step" in cldiverge("show", path, 0).stdout


def test_workers_that_took_other_tasks_are_not_accused(tmp_path):
    def worker(*tasks):
        words = ["zeros:4"] * len(tasks) + [
            f"run:add:4:auto:b{at},f{task}" for at, task in enumerate(tasks)]
        return shlex.join([str(program("steps")), "suite.cl", "-DFACTOR=2",
                           *words])

    one = suite(tmp_path, "one.db", worker(4, 8), worker(12, 16))
    two = suite(tmp_path, "two.db", worker(4, 16), worker(12, 8))
    assert "divide the work" in cldiverge("diff", one, two, status=2).stderr
    wrong = suite(tmp_path, "wrong.db", worker(4, 16), worker(12, 9))
    cldiverge("diff", one, wrong, status=1)


def test_a_task_that_moved_is_not_taken_for_the_one_that_changed(tmp_path):
    def worker(*tasks):
        return shlex.join([
            str(program("scripted")), "build -DFAULT=0", "new a 64",
            "new b 64", "new c 64",
            *(statement for task in tasks for statement in (
                f"write a {task}", "write b 0", "run relay 64 b a",
                "run relay_too 64 c b", "read c"))])

    one = suite(tmp_path, "one.db", worker(1, 2, 20, 30), worker(4, 5, 50, 6))
    two = suite(tmp_path, "two.db", worker(1, 2, 50, 31), worker(4, 5, 20, 6))
    report = cldiverge("diff", one, two, "--json", status=1).json
    first = report["first_divergence"]
    assert (first["launch"], first["origin"]) == (6, "uploaded")
    assert [launch["origin"] for launch in report["launches"]
            if launch["verdict"] == "diverged"] == ["uploaded", "inherited"]
    assert report["summary"]["skipped"] == 4
    page = cldiverge("report", one, two, "-o", tmp_path / "page.html",
                     "--json", status=1).json
    assert page["first_divergence"]["launch"] == 6


def test_tasks_that_moved_are_not_blamed_on_uploads(tmp_path):
    def worker(fault, *tasks):
        return shlex.join([
            str(program("scripted")), f"build -DFAULT={fault}", "new a 64",
            "new b 64", *(statement for task in tasks for statement in (
                f"write a {task}", "write b 0", "run relay 64 b a",
                "run relay_too 64 a b", "read a"))])

    one = suite(tmp_path, "one.db", worker(0, 1, 20, 3), worker(0, 4, 50, 6))
    two = suite(tmp_path, "two.db", worker(1, 1, 50, 3), worker(1, 4, 20, 6))
    launches = cldiverge("diff", one, two, "--json", status=1).json["launches"]
    assert [launch.get("origin") for launch in launches] == [
        "born", "inherited", None, None, "born", "inherited"] * 2
    assert "another task" in launches[2]["reason"]
    for command in ["diff"], ["report", "-o", tmp_path / "page.html"]:
        cldiverge(*command, one, two, "--abs", 2, status=2)


@pytest.mark.parametrize("faulty", [10, 20, 50])
def test_the_one_task_that_differs_is_found_in_any_worker(tmp_path, faulty):
    def worker(factor, *tasks):
        return shlex.join([
            str(program("steps")), "suite.cl", f"-DFACTOR={factor}",
            *["zeros:4"] * len(tasks),
            *(f"run:flawed:4:auto:b{at},f{task}"
              for at, task in enumerate(tasks))])

    one = suite(tmp_path, "one.db", worker(0, 10, 20, 30),
                worker(0, 40, 50, 60))
    two = suite(tmp_path, "two.db", worker(faulty, 10, 30, 50),
                worker(faulty, 40, 20, 60))
    report = cldiverge("diff", one, two, "--json", status=1).json
    assert report["summary"]["diverged"] == 1
    first = report["first_divergence"]
    assert (first["origin"], first["max_abs"]) == ("born", 1)


@pytest.mark.parametrize("command", ["replay", "export"])
def test_no_output_replaces_a_process_of_its_input(base, command):
    assert_trouble(cldiverge(
        command, base, "-o", base.with_name("base.2.db"), "--force",
        *["--format", "capture"] * (command == "export"), status=2, **ON),
        "being read")


def test_report_shows_the_process_that_differs(base, changed, tmp_path):
    for words in ([changed], ["--add-flags", "-DFACTOR=5", "--no-explain"]):
        report = cldiverge("report", base, *words, "-o", tmp_path / "page",
                           "--force", "--json", status=1, **ON).json
        assert report["first_divergence"]["kernel"] == "tuned"
        assert "base.3.db" in (tmp_path / "page").read_text()


def test_explain_finds_a_fault_in_a_later_process(tmp_path):
    path = suite(tmp_path, "run.db", idle(), runs("step"), runs("racy"))
    report = cldiverge("explain", path, "--json", status=1, **ON).json
    assert report["findings"][0]["kernel"] == "racy"
    assert outcomes(report) == [("run.2.db", 0), ("run.3.db", 1)]


def test_audit_finds_a_flag_in_a_later_process(base, changed, tmp_path):
    path = suite(tmp_path, "run.db", runs("step"), runs(
        "step", before="OCLGRIND_BUILD_OPTIONS=-cl-mad-enable "))
    assert "-cl-mad-enable" in cldiverge("audit", path, status=1, **ON).stdout
    assert ("changed.2.db", "base.2.db", 1) in outcomes(
        cldiverge("audit", changed, base, "--json", status=1, **ON).json)


def test_show_lists_the_processes(base, tmp_path):
    cldiverge("show", suite(tmp_path, "run.db", idle(), runs("step")))
    assert len(harness.show(base)["processes"]) == 3
    assert "base.3.db: 1 launch" in cldiverge("show", base).stdout


@pytest.mark.parametrize("damage", ["absent", "truncated"])
@pytest.mark.parametrize("command", ["check", "replay", "audit", "diff"])
def test_a_lost_process_is_no_pass(base, tmp_path, command, damage):
    for path in base.parent.glob("*.db"):
        shutil.copy(path, tmp_path)
    lost = tmp_path / "base.3.db"
    if damage == "absent":
        lost.unlink()
    else:
        lost.write_bytes(lost.read_bytes()[:5000])
    first = tmp_path / "base.db"
    result = cldiverge(command, first, *[first] * (command == "diff"),
                       status=2, **ON)
    assert ("base.1.db" if damage == "absent" else "base.3.db") in (
        result.stdout + result.stderr)


def test_another_recording_with_a_numbered_name_is_no_process(tmp_path):
    first = suite(tmp_path, "run.db", runs("step"))
    suite(tmp_path, "run.2.db", runs("tuned"))
    assert len(cldiverge("check", first, "--json").json["files"]) == 1


def test_the_processes_of_a_recording_in_format_1(tmp_path):
    for name in "old.db", "old.2.db":
        shutil.copy(craft.FIXTURE, tmp_path / name)
    report = cldiverge("check", tmp_path / "old.db", "--json").json
    assert len(report["files"]) == 2


def test_a_process_that_could_write_no_capture_is_no_pass(tmp_path):
    path = suite(tmp_path, "run.db", runs("step"), runs(
        "tuned", before="CLDIVERGE_OUTPUT=absent/run.db "))
    assert "lacks 1 other" in cldiverge("replay", path, status=2, **ON).stderr


def test_a_background_process_does_not_excuse_a_stale_recording(tmp_path):
    path = suite(tmp_path, "run.db", runs("step"))
    result = cldiverge("record", "--force", "-o", path, "sh", "-c",
                       "sleep 5 >/dev/null 2>&1 &", status=2)
    assert "has not been replaced" in result.stderr
