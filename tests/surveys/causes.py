"""Runs `explain` on each labelled case, and prints the hit rate.

Usage: causes.py [GLOB...]   with the variables of docs/testing.md

The globs choose among names such as race_histogram-pocl. The reports of
misses are kept in the folder that is named at the end.
"""

import collections
import fnmatch
import json
import os
import sys
import tempfile
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS), str(TESTS / "analysis/explain")]

import explaining  # noqa: E402
import harness  # noqa: E402
import runtimes  # noqa: E402


def is_runnable(case):
    return all(runtimes.find(name, harness.scratch)
               for name in case.sides.split(">"))


def survey(cases, kept):
    """Yields each case with whether it was a hit."""
    for case in cases:
        began = time.monotonic()
        with tempfile.TemporaryDirectory() as folder:
            report = explaining.explain_case(Path(folder), case)
        miss = explaining.miss(case, report)
        print(f"{str(case):46} {time.monotonic() - began:5.1f} s  "
              f"{miss or 'right'}", flush=True)
        if miss:
            (kept / f"{case}.json").write_text(json.dumps(report, indent=1))
        yield case, not miss


def main(globs):
    harness.scratch = Path(tempfile.mkdtemp(prefix="cldiverge-causes-"))
    harness.cache = Path(os.environ.get("CLDIVERGE_TEST_CACHE",
                                        harness.scratch))
    cases = [case for case in explaining.all_cases() if is_runnable(case) and
             any(fnmatch.fnmatch(str(case), glob) for glob in globs or "*")]
    runs, hits = collections.Counter(), collections.Counter()
    for case, is_hit in survey(cases, harness.scratch):
        runs[case.data["cause"]] += 1
        hits[case.data["cause"]] += is_hit
    print()
    for cause in sorted(runs):
        print(f"{cause:22} {hits[cause]:3} of {runs[cause]}")
    print(f"{'all':22} {hits.total():3} of {runs.total()}, "
          f"from {len({case.name for case in cases})} cases; "
          f"see {harness.scratch}")
    return hits != runs


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
