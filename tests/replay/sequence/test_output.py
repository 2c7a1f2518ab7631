"""-o: a replay's result is a capture."""

import shutil

from harness import (assert_identical, assert_trouble, cldiverge, replay,
                     show)
from replaying import KERNELS, verdicts


def test_it_holds_the_other_sides_results(mixed, tmp_path, oclgrind):
    output = tmp_path / "other.db"
    replay(mixed, "--icd", oclgrind.icd, "--add-flags", "-DFACTOR=4",
           "--launches", "1-4", "-o", output, status=1)
    assert output.stat().st_mode & 0o777 == 0o600
    cldiverge("check", output)
    assert [launch["launch"]
            for launch in show(output)["launches"]] == [1, 2, 3, 4]

    report = replay(output)
    assert_identical(report, 4)
    assert report["device"]["platform"] == "Oclgrind"
    assert verdicts(replay(output, "--drop-flags", "-DFACTOR", status=1)) == [
        "diverged", "identical", "identical", "diverged"]


def test_it_holds_the_source_and_size_that_were_used(mixed, tmp_path):
    edited, output = tmp_path / "edited.cl", tmp_path / "other.db"
    edited.write_text(KERNELS.replace("+= 1", "+= get_local_size(0)"))
    replay(mixed, "--source", edited, "--local-size", 8, "--kernel", "steady",
           "-o", output, status=1)
    edited.unlink()
    assert_identical(replay(output), 2)


def test_a_failed_launch_has_no_result_in_it(mixed, tmp_path):
    output = tmp_path / "other.db"
    replay(mixed, "--add-flags", "-DCRASH", "-o", output, status=2)
    cldiverge("check", output)
    report = replay(output, status=2)
    assert report["summary"]["identical"] == 5
    assert verdicts(report)[2] == "skipped"


def test_an_existing_file_needs_force(mixed, tmp_path):
    output = tmp_path / "other.db"
    shutil.copy(mixed, output)
    assert_trouble(cldiverge("replay", mixed, "-o", output, status=2),
                   output, "--force")
    cldiverge("replay", mixed, "-o", output, "--force", "--device", "abacus",
              status=2)
    assert output.read_bytes() == mixed.read_bytes()
    replay(mixed, "-o", output, "--force")
    assert_identical(replay(output), 6)


def test_unusable_outputs(mixed, tmp_path):
    capture = shutil.copy(mixed, tmp_path / "run.db")
    for output, cause in ((capture, "being read"),
                          (tmp_path, "not a regular file"),
                          (tmp_path / "absent/other.db", "No such file")):
        assert_trouble(cldiverge("replay", capture, "-o", output, "--force",
                                 status=2), cause)
    assert_trouble(cldiverge("replay", capture, capture, "-o",
                             tmp_path / "other.db", status=2), "one capture")
    assert capture.read_bytes() == mixed.read_bytes()
