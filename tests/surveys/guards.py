"""Removes each guard against a runtime's hazards, and expects tests to fail.

Works on a copy of the tree. Fails if a test passes without its guard, fails
with it, or if an edit no longer fits the source.
"""

import argparse
import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from hazards import HAZARDS, Edit

SOURCE = Path(__file__).resolve().parents[2]
NOT_COPIED = shutil.ignore_patterns(".git", "build", "build-scripts", "*.[ao]",
                                    "*.so", "config.status", "autom4te.cache")
# Many of the failures are deadlocks.
SHORT_LIMIT = Edit("tests/shim/recording.py", "TIME_LIMIT = 60",
                   "TIME_LIMIT = 15")


@contextlib.contextmanager
def edited(tree, edits):
    originals = {edit.file: (tree / edit.file).read_text() for edit in edits}
    for edit in edits:
        text = (tree / edit.file).read_text()
        if text.count(edit.old) != 1:
            sys.exit(f"{edit.file} should hold this once: {edit.old}")
        (tree / edit.file).write_text(text.replace(edit.old, edit.new))
    yield
    for file, text in originals.items():
        (tree / file).write_text(text)


def quietly(*command, folder):
    result = subprocess.run(command, cwd=folder, text=True,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode:
        sys.exit(result.stdout)


def make(tree, *targets):
    quietly("make", f"-j{os.cpu_count()}", *targets, folder=tree / "build")


def prepare(tree):
    shutil.copytree(SOURCE, tree, ignore=NOT_COPIED)
    (tree / "build").mkdir()
    quietly("autoreconf", "-i", folder=tree)
    quietly("../configure", "CFLAGS=-O1", folder=tree / "build")
    make(tree)
    make(tree, "test-programs")


def outcomes(tree, tests):
    """Maps each test's name to "passed", "failed" or "skipped"."""
    report = tree / "report.xml"
    result = subprocess.run(
        [sys.executable, "-B", "-m", "pytest", f"--junitxml={report}",
         "-m", "", *tests],
        cwd=tree / "tests/shim", capture_output=True, text=True,
        env={**os.environ, "CLDIVERGE_TEST_DIR": str(tree / "build")})
    if result.returncode not in (0, 1):
        sys.exit(result.stdout + result.stderr)
    return {case.get("name"):
            "skipped" if case.find("skipped") is not None else
            "passed" if len(case) == 0 else "failed"
            for case in ElementTree.parse(report).iter("testcase")}


def try_without(tree, hazard):
    """Prints what became of the tests, and returns whether none passed."""
    with edited(tree, hazard.edits):
        make(tree)
        results = outcomes(tree, hazard.tests)
    print(f"{hazard.name}: {hazard.words}")
    for test, outcome in results.items():
        print(f"    {'MISSED' if outcome == 'passed' else outcome:8}{test}",
              flush=True)
    return "passed" not in results.values()


def main():
    names = [hazard.name for hazard in HAZARDS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="HAZARD",
                        help=f"by default all: {', '.join(names)}")
    wanted = parser.parse_args().names or names
    if not set(wanted) <= set(names):
        parser.error("no such hazard")
    hazards = [hazard for hazard in HAZARDS if hazard.name in wanted]

    with tempfile.TemporaryDirectory(prefix="cldiverge-guards-") as folder:
        tree = Path(folder) / "tree"
        prepare(tree)
        with edited(tree, [SHORT_LIMIT]):
            tests = {test for hazard in hazards for test in hazard.tests}
            broken = [test for test, outcome
                      in outcomes(tree, sorted(tests)).items()
                      if outcome == "failed"]
            if broken:
                sys.exit(f"Failing with every guard: {', '.join(broken)}")
            missed = sum(not try_without(tree, each) for each in hazards)
    print(f"{len(hazards)} guards removed, {missed} missed by a test")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
