"""Ranks and shards under Open MPI, and in Slurm's environments."""

import pytest

from automating import CHANGE, KERNELS, assert_as_one_run, write_source
from harness import (CLDIVERGE, assert_trouble, cldiverge, long,
                     need_command, program, replay, run)
from kernels import record_kernels

BATCH = {"SLURM_PROCID": 0, "SLURM_NTASKS": 7}
STEP = {**BATCH, "SLURM_STEP_ID": 0, "SLURM_STEP_NUM_TASKS": 2}
RANK_1 = {"OMPI_COMM_WORLD_RANK": 1, "OMPI_COMM_WORLD_SIZE": 3}
HYDRA = {"PMI_RANK": 2, "PMI_SIZE": 4}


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


@pytest.mark.parametrize("env, first_line", [
    (STEP, "Shard 0/2, from Slurm"),
    (BATCH, "Shard 0/1"),
    ({**STEP, **HYDRA}, "Shard 2/4, from MPI"),
    long({**BATCH, "SLURM_PROCID": 5}, "Shard 5/7, from Slurm"),
    long({**STEP, **RANK_1}, "Shard 1/3, from Open MPI"),
    long({**STEP, "SLURM_PTY_PORT": 1234}, "Shard 0/1"),
    long({**STEP, "SLURM_STEP_ID": 0xfffffffa}, "Shard 0/1"),
], ids=["srun", "batch", "mpich-in-job", "later-task", "mpirun-in-job", "pty",
        "salloc"])
def test_the_environment_applies_only_to_tasks(steps, tmp_path, env,
                                               first_line):
    result = cldiverge("replay", steps, "--results", tmp_path / "part.%r",
                       env=env)
    assert result.stdout.startswith(first_line)
    assert [part.name for part in tmp_path.iterdir()] == [
        f"part.{first_line[len('Shard ')]}"]


@pytest.mark.parametrize("env, rank", [(RANK_1, 1), long(STEP, 0),
                                       long(HYDRA, 2)])
def test_without_results_a_rank_replays_everything(steps, tmp_path, env, rank):
    result = cldiverge("replay", steps, *CHANGE, "--json", "--junit",
                       tmp_path / "out.%r.xml", env=env, status=1)
    summary = result.json["summary"]
    assert (summary["launches"], summary["diverged"]) == (7, 3)
    assert result.json["complete"] and "shard" not in result.json
    assert "replaying all launches" in result.stderr
    assert (tmp_path / f"out.{rank}.xml").exists()


def test_a_gap_in_the_ranks_is_named_in_every_form(tmp_path, oclgrind):
    captures = [record_kernels(tmp_path, KERNELS, "steady", name=f"run.{rank}",
                               env={"PMI_RANK": rank}, on=oclgrind)
                for rank in (0, 2)]
    report = replay(*captures, "--junit", tmp_path / "out.xml", on=oclgrind)
    assert report["notes"] == ["Not given: rank 1"]
    assert "Not given: rank 1" in (tmp_path / "out.xml").read_text()


@pytest.mark.parametrize("words", [("--results", "one"),
                                   ("-o", "one", "--results", "part.%r")])
def test_shards_cannot_share_a_file(steps, words):
    assert_trouble(cldiverge("replay", steps, *words, env=RANK_1, status=2),
                   words[0], "%r")


@pytest.mark.parametrize("launcher, job", [
    ("OMPI_COMM_WORLD_RANK OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE"),
    long("SLURM_PROCID SLURM_STEP_NUM_TASKS", "SLURM_STEP_ID"),
])
def test_an_earlier_jobs_results_are_refused(steps, tmp_path, launcher, job):
    parts = [tmp_path / f"part.{rank}" for rank in range(2)]

    def run_rank(rank, number):
        env = {"SLURM_JOB_ID": 40, job: number,
               **dict(zip(launcher.split(), (rank, 2)))}
        cldiverge("replay", steps, "--results", tmp_path / "part.%r", env=env)

    run_rank(0, 1)
    run_rank(1, 1)
    cldiverge("combine", *parts)
    run_rank(0, 2)
    assert_trouble(cldiverge("combine", *parts, status=2), "another job")
    # A shard may be made up for by hand, but not with other flags.
    by_hand = ("replay", steps, "--shard", "1/2", "--results", parts[1])
    cldiverge(*by_hand)
    cldiverge("combine", *parts)
    cldiverge(*by_hand, env={"POCL_EXTRA_BUILD_FLAGS": "-DUNUSED"})
    assert_trouble(cldiverge("combine", *parts, status=2), "injected flags")
