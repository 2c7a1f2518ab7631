"""Ranks and shards under Open MPI, and in Slurm's environments."""

import pytest

from automating import CHANGE, KERNELS, assert_as_one_run, write_source
from harness import (CLDIVERGE, assert_trouble, cldiverge, long,
                     need_command, program, replay, run)
from kernels import record_kernels

BATCH = {"SLURM_PROCID": 0, "SLURM_NTASKS": 7}
STEP = {**BATCH, "SLURM_STEP_ID": 0, "SLURM_STEP_NUM_TASKS": 2}
RANK_1 = {"OMPI_COMM_WORLD_RANK": 1, "OMPI_COMM_WORLD_SIZE": 3}


def mpirun(*arguments):
    return run(need_command("mpirun.openmpi"), "--allow-run-as-root",
               "--oversubscribe", "--bind-to", "none", *arguments)


@pytest.mark.unsanitized
def test_record_and_replay_under_open_mpi(tmp_path):
    app = (CLDIVERGE, "record", "-o", tmp_path / "run.%r.db", "--",
           program("launcher"), write_source(tmp_path))
    mpirun("-n", 1, *app, "steady*3", "scale", ":",
           "-n", 1, *app, "steady", "scale", "steady")
    options = tmp_path / "run.1.db", tmp_path / "run.0.db", *CHANGE
    result = mpirun("-n", 3, CLDIVERGE, "replay", *options,
                    "--results", tmp_path / "part.%r")
    assert "Shard 2/3, from Open MPI" in result.stdout

    parts = sorted(tmp_path.glob("part.*"))
    report = assert_as_one_run(parts, *options, forms=[["--json"]]).json
    first = report["first_divergence"]
    assert (first["rank"], first["launch"]) == (1, 1)
    assert [file["rank"] for file in report["files"]] == [0, 1]
    lines = cldiverge("combine", *parts, status=1).stdout.splitlines()
    assert lines[:3] == ["2 captures: 2 diverged, 5 identical of 7 launches",
                         "First to diverge: rank 1, launch 1, scale",
                         "Diverged: rank 0 (launch 3), rank 1 (launch 1)"]


@pytest.mark.long
def test_many_ranks_fit_one_screen(tmp_path):
    captures = [record_kernels(tmp_path, KERNELS, "steady", "wave", "scale",
                               name=f"run.{rank}", env={"PMIX_RANK": rank})
                for rank in (10, 2, 3, 4, 5, 0)]
    lines = cldiverge("replay", *captures, *CHANGE,
                      status=1).stdout.splitlines()
    assert len(lines) <= 24
    assert lines[1] == "First to diverge: rank 0, launch 1, wave"
    assert lines[3] == "Not given: rank 1, and 4 more"


@pytest.mark.parametrize("env, shard", [
    (STEP, [0, 2, "Slurm"]),
    (BATCH, None),
    long({**BATCH, "SLURM_PROCID": 5}, [5, 7, "Slurm"]),
    long({**STEP, **RANK_1}, [1, 3, "Open MPI"]),
    long({**STEP, "SLURM_PTY_PORT": 1234}, None),
    long({**STEP, "SLURM_STEP_ID": 0xfffffffa}, None),
], ids=["srun", "batch", "later-task", "mpirun-in-job", "pty", "salloc"])
def test_the_environment_applies_only_to_tasks(steps, env, shard):
    result = cldiverge("replay", steps, "--json", env=env)
    if shard:
        assert list(result.json["shard"].values()) == [*shard, 7]
    else:
        assert result.json["summary"]["launches"] == 7
        assert "replaying all launches" in result.stderr


@pytest.mark.long
def test_a_rank_replays_all_that_it_was_told_to(steps, tmp_path):
    assert "shard" not in replay(steps, "--shard", "0/1", env=RANK_1)
    own = record_kernels(tmp_path, KERNELS, "steady*3", env=RANK_1)
    result = cldiverge("replay", own, "--json", env=RANK_1)
    assert result.json["summary"]["launches"] == 3
    assert "own capture" in result.stderr


@pytest.mark.parametrize("option", ["--results", "--junit", "-o"])
def test_ranks_cannot_share_a_file(steps, option):
    assert_trouble(cldiverge("replay", steps, option, "one", env=RANK_1,
                             status=2), option, "%r")
