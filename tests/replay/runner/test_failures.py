"""A launch that goes wrong fails alone, and says why."""

import pytest

from harness import assert_identical, cldiverge, record_scenario, replay
from kernels import PRELUDE, flag_for_globals, record_kernels
from replaying import KERNELS, verdicts


def test_a_crash_and_a_hang_fail_their_launches_only(mixed):
    report = replay(mixed, "--add-flags", "-DCRASH -DHANG", "--timeout", 1,
                    status=2)
    assert verdicts(report) == (2 * ["identical"] + 2 * ["failed"]
                                + 2 * ["identical"])
    assert report["launches"][2]["reason"].startswith("the kernel")
    assert "timed out after 1 s" in report["launches"][3]["reason"]


def test_a_difference_outweighs_a_failure(mixed):
    report = replay(mixed, "--add-flags", "-DCRASH -DFACTOR=4", status=1)
    assert report["summary"] == {"launches": 6, "identical": 3, "close": 0,
                                 "diverged": 2, "failed": 1, "skipped": 0}


def test_a_kernel_that_keeps_hanging_is_given_up(tmp_path):
    capture = record_kernels(tmp_path, KERNELS, "hang*8")
    report = replay(capture, "--add-flags", "-DHANG", "--timeout", 0.05,
                    status=2)
    assert verdicts(report) == 5 * ["failed"] + 3 * ["skipped"]


def test_a_rejected_flag_is_not_dropped(mixed, any_runtime):
    result = cldiverge("replay", mixed, "--icd", any_runtime.icd,
                       "--add-flags", "-cl-no-such-flag", status=2)
    assert "6 failed" in result.stdout
    assert "the build failed" in result.stdout
    assert "-cl-no-such-flag" in result.stdout


def test_a_build_error_comes_with_its_log(mixed):
    report = replay(mixed, "--add-flags", "-DFACTOR=nonsense", status=2)
    (group,) = report["reasons"]
    assert (group["verdict"], group["launches"]) == ("failed", 6)
    assert "nonsense" in group["reason"] and "nonsense" in group["log"]


def test_a_refused_work_group_size_is_not_changed(mixed, any_runtime):
    report = replay(mixed, "--icd", any_runtime.icd, "--launches", 0,
                    "--local-size", 65536, status=2)
    assert verdicts(report) == ["failed"]
    assert "work-group size 65536" in report["launches"][0]["reason"]


@pytest.fixture(scope="module")
def twice(tmp_path_factory):
    return record_kernels(tmp_path_factory.mktemp("twice"), KERNELS,
                          "steady*2")


def replay_damaging(capture, folder, damage, *arguments, **options):
    """The first launch leaves its process so that the second does `damage`."""
    source = folder / "damaging.cl"
    source.write_text(PRELUDE + f"""
        global volatile int damaged;
        kernel void steady(global uint *a) {{
            if (I == 0 && damaged++) {damage};
            a[I] += 1;
        }}""")
    return replay(capture, "--source", source, "--add-flags",
                  flag_for_globals(), *arguments, **options)


def test_an_inherited_crash_is_not_blamed(twice, tmp_path):
    report = replay_damaging(twice, tmp_path, "a[(size_t)1 << 44] = 1",
                             status=2)
    assert verdicts(report) == ["identical", "skipped"]
    assert "launch 1 crashed" in report["notes"][0]


def test_a_launch_that_cannot_be_repeated_is_no_pass(tmp_path):
    capture = record_kernels(tmp_path, PRELUDE + """
        global uint runs;
        kernel void count(global uint *a) { if (I == 0) a[0] = ++runs; }
        """, f"={flag_for_globals()}", "count")
    assert_identical(replay(capture))
    launch, = replay(capture, "--repeat", 3, status=2)["launches"]
    assert launch["verdict"] == "skipped"
    assert "not repeated" in launch["reason"]


def test_an_inherited_difference_is_not_blamed(twice, tmp_path):
    report = replay_damaging(twice, tmp_path, "a[0] = 99", status=2)
    assert verdicts(report) == ["identical", "skipped"]


@pytest.mark.parametrize("first_run, verdict, status", [
    ("", "failed", 2), ("else a[I] += 1", "diverged", 1)])
def test_a_crash_on_repeating_hides_no_divergence(twice, tmp_path, first_run,
                                                  verdict, status):
    report = replay_damaging(twice, tmp_path,
                             f"a[(size_t)1 << 44] = 1; {first_run}",
                             "--launches", 0, "--repeat", 2, status=status)
    assert verdicts(report) == [verdict]
    assert "repeated" in str(report["notes"] + report["reasons"])


@pytest.mark.long
def test_a_pointer_kept_in_a_variable_accuses_nobody(tmp_path, intel):
    capture = record_scenario(tmp_path, "chains", "kept", on=intel)
    first, second = replay(capture, on=intel, status=(0, 2))["launches"]
    assert first["verdict"] == "identical"
    # The pointer leads to freed memory, which may still hold the value.
    assert second["verdict"] == "identical" or "pointer" in second["reason"]


def test_oclgrind_reports_are_noted(mixed, oclgrind):
    report = replay(mixed, "--icd", oclgrind.icd, "--add-flags", "-DCRASH")
    (note,) = report["notes"]
    assert "launch 2 (crash)" in note and "Invalid write" in note


def test_what_oclgrind_cannot_run_is_skipped(tmp_path, pocl, oclgrind):
    capture = record_kernels(tmp_path, PRELUDE + """
        kernel void instruction(global uint *a) { __sync_fetch_and_add(a, 1); }
        kernel void function(global uint *a) {
            a[I] = __builtin_bitreverse32(a[I]);
        }
        kernel void roomy(global uint *a) {
            local volatile uint room[9000];
            room[I] = a[I];
            a[I] = room[I];
        }""", "instruction", "function", "roomy", on=pocl)
    report = replay(capture, "--icd", oclgrind.icd, status=2)
    assert verdicts(report) == 3 * ["skipped"]
    for launch, cause in zip(report["launches"], (
            "atomicrmw", "bitreverse", "36000 bytes of local memory")):
        assert cause in launch["reason"]


@pytest.mark.parametrize("env", [{}, {"OCLGRIND_LOG": "/dev/null"}])
def test_oclgrind_never_gives_up_unheard(tmp_path, pocl, oclgrind, env):
    """Its complaint comes after 1,000 others, and may be followed by more."""
    capture = record_kernels(tmp_path, PRELUDE + """
        kernel void stray(global volatile uint *a) {
            for (int i = 0; i < REACH; i++) (void)a[256 + i];
        }
        kernel void idle(global volatile uint *a) {
            for (int i = 0; i < REACH; i++) (void)a[256 + i];
            if (I == 100) __sync_fetch_and_add(a, 0);
        }""", "=-DREACH=0", "@1", "stray", "idle", on=pocl)
    report = replay(capture, "--icd", oclgrind.icd, "--flags", "-DREACH=4",
                    env={"OCLGRIND_NUM_THREADS": 2, **env}, status=2)
    assert verdicts(report) == ["identical", "skipped"]
    assert "atomicrmw" in report["launches"][1]["reason"]


def test_work_groups_beyond_the_device_are_skipped(oclgrind, tmp_path):
    capture = record_kernels(tmp_path, KERNELS, "@128", "steady")
    report = replay(capture, "--icd", oclgrind.icd, status=2,
                    env={"OCLGRIND_MAX_WGSIZE": 64})
    assert verdicts(report) == ["skipped"]
    assert "at most 64 items" in report["launches"][0]["reason"]


def test_a_rule_for_a_failed_launch_hides_no_divergence(mixed):
    result = cldiverge("replay", mixed, "--add-flags", "-DCRASH -DFACTOR=4",
                       "--type", "crash:0=int", status=1)
    assert "crash:0=int matches no" in result.stderr
