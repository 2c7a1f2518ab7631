"""Runs piglit's OpenCL tests bare and recorded, and replays their launches.

Fails if a test ends differently under `record`, or a launch does not replay
identical. A test that is not repeatable when run bare is named, not counted.
"""

import argparse
import collections
import concurrent.futures
import glob
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TIME_LIMIT = 300
RESULT = re.compile(r"^PIGLIT: (.*)$", re.MULTILINE)


def find_tests(piglit, generated):
    """Yields a group, a name and a command for each test."""
    for group in ("api", "custom"):
        for program in sorted(piglit.glob(f"bin/cl-{group}-*")):
            yield group, program.name, [program]
    folders = {"execute": "tests/cl/program/execute"}
    if generated:
        folders["generated"] = "generated_tests/cl"
    for group, folder in folders.items():
        for path in sorted((piglit / folder).rglob("*")):
            if path.suffix in (".cl", ".program_test"):
                yield group, path.name, [piglit / "bin/cl-program-tester",
                                         path]


def outcome(command, folder):
    """The exit status as a shell gives it, and the results of all subtests."""
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True,
                              text=True, errors="replace", timeout=TIME_LIMIT)
    except subprocess.TimeoutExpired:
        return "timeout", []
    status = 128 - done.returncode if done.returncode < 0 else done.returncode
    return status, RESULT.findall(done.stdout)


def word_for(ending):
    status, results = ending
    last = re.search(r'"result": "(\w+)"', results[-1]) if results else None
    return last[1] if last else "timeout" if status == "timeout" else "crash"


def replay(cldiverge, folder):
    captures = sorted(glob.glob(f"{folder}/*.db"))
    done = subprocess.run([cldiverge, "replay", "--json", *captures],
                          capture_output=True, text=True)
    if done.stdout:
        return json.loads(done.stdout)["launches"]
    if not captures or "no launch" in done.stderr:
        return []
    return [{"verdict": "unreadable", "reason": done.stderr.strip()}]


def survey(cldiverge, group, name, command):
    """Returns the test's counts, and what is wrong."""
    with tempfile.TemporaryDirectory() as folder:
        bare = outcome(command, folder)
        recorded = outcome([cldiverge, "record", "--", *command], folder)
        launches = replay(cldiverge, folder)
        counts = collections.Counter(launch["verdict"] for launch in launches)
        faults = {f"{name}: {launch['verdict']}: {launch.get('reason', '')}"
                  for launch in launches if launch["verdict"] != "identical"}
        if recorded == bare:
            counts[f"same outcome: {word_for(bare)}"] += 1
        elif any(outcome(command, folder) != bare for _ in range(5)):
            print(f"{name}: not repeatable when run bare", flush=True)
        else:
            counts["other outcome"] += 1
            faults.add(f"{name}: {word_for(bare)} bare, "
                       f"{word_for(recorded)} recorded")
    for fault in sorted(faults):
        print(fault, flush=True)
    return group, counts, faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cldiverge", type=os.path.abspath)
    parser.add_argument("--piglit", type=Path,
                        default=next(Path("/usr/lib").glob("*/piglit"), None))
    parser.add_argument("--generated", action="store_true",
                        help="also the generated tests of built-in functions")
    parser.add_argument("--only", default="", help="a part of a test's name")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if not options.piglit:
        parser.error("piglit is not installed (Debian: piglit)")

    totals = collections.defaultdict(collections.Counter)
    faults = set()
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        tests = [test for test in find_tests(options.piglit, options.generated)
                 if options.only in test[1]]
        for group, counts, found in pool.map(
                lambda test: survey(options.cldiverge, *test), tests):
            totals[group].update(counts, tests=1)
            faults |= found
    for group, counts in totals.items():
        print(f"{group}:", ", ".join(f"{count} {what}" for what, count
                                     in sorted(counts.items())))
    return bool(faults) or not tests


if __name__ == "__main__":
    sys.exit(main())
