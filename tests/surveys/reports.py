"""Grades `explain` on a batch of programs from public bug reports.

Usage: reports.py BATCH [NAME...]   with the variables of docs/testing.md

BATCH is a folder of tests/analysis/explain/reports. The captures and answers
of misses are kept in the folder that is named at the end.
"""

import json
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS), str(TESTS / "analysis/explain")]

import bug_reports  # noqa: E402
import harness  # noqa: E402


def grade(path, is_twin):
    """What is wrong with explain's answer; empty if nothing is."""
    folder = harness.scratch / (path.stem + ("-twin" if is_twin else ""))
    folder.mkdir()
    report = bug_reports.explain_program(folder, path, is_twin)
    if is_twin:
        wrong = " ".join(bug_reports.accusations(path, report))
    else:
        wrong = bug_reports.miss(path, report)
    if wrong:
        (folder / "answer.json").write_text(json.dumps(report, indent=1))
    else:
        shutil.rmtree(folder)
    return wrong


def main(batch, *names):
    harness.scratch = Path(tempfile.mkdtemp(prefix="cldiverge-reports-"))
    harness.cache = Path(os.environ.get("CLDIVERGE_TEST_CACHE",
                                        harness.scratch))
    paths = [path for path in bug_reports.programs(batch)
             if not names or path.stem in names]
    right = accused = 0
    for path in paths:
        began = time.monotonic()
        miss, accusation = grade(path, False), grade(path, True)
        right += not miss
        accused += bool(accusation)
        print(f"{path.stem:32} {time.monotonic() - began:5.1f} s  "
              + (f"WRONG: {miss}" if miss else "right")
              + (f"; twin accused of {accusation}" if accusation else ""),
              flush=True)
    print(f"{right} of {len(paths)} right; {accused} twins accused; "
          f"see {harness.scratch}")
    return right < len(paths) or accused > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
