"""What makes replay fast changes no verdict."""

import pytest

from harness import assert_identical, long, program, record, replay
from kernels import PRELUDE, record_kernels
from replaying import verdicts

LATE = PRELUDE + """
kernel void count(global volatile uint *a) {
#ifdef LATE
    if (I == 0 && a[0] == 20) a[(size_t)1 << 44] = 1;
    while (I == 0 && a[0] == 40) a[1] += 1;
    if (I == 0 && a[0] == 90) a[0] += 1;
#endif
    a[I] += 1;
}
"""


def test_launches_sent_ahead_keep_their_own_verdicts(tmp_path):
    capture = record_kernels(tmp_path, LATE, "count*130")
    expected = 130 * ["identical"]
    expected[20] = expected[40] = "failed"
    expected[90] = "diverged"
    report = replay(capture, "--add-flags", "-DLATE", "--timeout", 2, status=1)
    assert verdicts(report) == expected
    assert "timed out" in report["launches"][40]["reason"]


@pytest.mark.parametrize("mode", ["full", long("chain"), long("light")])
def test_a_wild_kernel_harms_no_other_launch(pocl, tmp_path, mode):
    """It overwrites 800 KB on both sides, where the others' memory waits."""
    capture = record(tmp_path / "run.db", program("chains"), "neighbours",
                     flags=["--light"] * (mode == "light"), on=pocl)
    report = replay(capture, "--flags", "-DREACH=200000",
                    *["--chain"] * (mode == "chain"), on=pocl)
    assert_identical(report, 60)


@pytest.fixture
def as_gpu(pocl, tmp_path):
    """Replays on PoCL as if that had memory of its own."""
    def replay_there(capture, *arguments, refuses=None, **options):
        counts = tmp_path / "counts"
        report = replay(
            capture, "--icd", program("libposing_as_gpu.so"), *arguments,
            env={"POSING_DRIVER": pocl.library, "POSING_COUNTS": counts,
                 "POSING_REFUSES": refuses}, **options)
        return report, int(counts.read_text().split()[0])
    return replay_there


@pytest.mark.parametrize("scenario", ["buffers", long("neighbours")])
def test_buffers_that_stay_on_a_device_are_kept_right(chains, as_gpu,
                                                      scenario):
    capture, other = chains(scenario), ("--add-flags", "-DFACTOR=5")
    assert_identical(as_gpu(capture)[0])
    assert (as_gpu(capture, *other, status=1)[0]["launches"]
            == replay(capture, *other, status=1)["launches"])


def test_a_device_that_admits_one_process_still_diverges(mixed, as_gpu):
    report, _ = as_gpu(mixed, "--add-flags", "-DFACTOR=4", refuses="company",
                       status=1)
    assert verdicts(report) == ["identical", "diverged", "identical",
                                "identical", "diverged", "identical"]


@pytest.mark.long
def test_unchanged_chunks_are_not_read_back(as_gpu, tmp_path):
    capture = record(tmp_path / "run.db", program("medley"), "sparse", 100)
    report, bytes_read = as_gpu(capture)
    assert_identical(report, 100)
    # Reading both buffers after each launch would take 400 MiB.
    assert bytes_read < 80 << 20


@pytest.mark.long
@pytest.mark.parametrize("flags", [[], ["--light"]])
def test_random_runs_on_a_device_with_its_own_memory(as_gpu, tmp_path, flags):
    capture = record(tmp_path / "run.db", program("medley"), "at-random", 1,
                     300, flags=flags)
    for change in (), ("--add-flags", "-DFACTOR=5"):
        assert (as_gpu(capture, *change, status=None)[0]["launches"]
                == replay(capture, *change, status=None)["launches"])
