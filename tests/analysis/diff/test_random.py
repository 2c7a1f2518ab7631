"""Random jobs on a pool of threads, whose true alignment is known."""

import random

import pytest

from diffing import column, compare

JOBS = ["ab", "cd", "ef", "gh", "ij"]


def job(names, start, rng):
    """Statements that pass data to and fro between two buffers."""
    old, new = names
    statements = [f"write {old} {start}"]
    for _ in range(rng.randrange(5, 15)):
        statements.append(rng.choice([f"run scale 64 {new} {old} 1.5",
                                      f"run scale 64 {new} {old} 0.75",
                                      f"copy {old} {new}",
                                      f"echo {old} {new}"]))
        old, new = new, old
    return statements + [f"read {old}"]


def schedule(jobs, rng):
    """A script that mingles the jobs, and whose launch each launch is."""
    script = "".join(f"new {name} 64;" for name in "".join(JOBS) + "yz")
    turns = [index for index, each in enumerate(jobs) for _ in each]
    rng.shuffle(turns)
    queues, launches = [enumerate(each) for each in jobs], []
    for index in turns:
        position, statement = next(queues[index])
        script += f"@{rng.randrange(4)} {statement};"
        if statement.startswith("run"):
            launches.append((index, position))
    return script, launches


@pytest.mark.parametrize("seed", [0] + [
    pytest.param(seed, marks=pytest.mark.long) for seed in range(1, 12)])
def test_every_launch_finds_its_own_partner(seed):
    rng = random.Random(seed)
    jobs = [job(names, 100 * i + 1, rng) for i, names in enumerate(JOBS)]
    first, own = schedule(jobs, rng)
    second, other = schedule(jobs + [job("yz", 9999, rng)], rng)
    report = compare(first, "build -DROUND;" + second, status=1)
    assert column(report, "other_launch") == list(map(other.index, own))
    assert len(report["unmatched"]) == len(other) - len(own)
    assert report["pairs"][0]["origins"]["born"] == len(
        {index for index, _ in own})
