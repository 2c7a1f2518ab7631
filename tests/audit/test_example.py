"""The walk-through of docs/audit.md."""

import pytest

from auditing import audit, changes
from harness import (ROOT, SOURCE, cldiverge, program, replay, run,
                     run_recorded)


@pytest.mark.long
def test_it_differs_under_the_debugger(tmp_path, pocl):
    waves = program("waves", "docs/examples")
    plain, debug = tmp_path / "plain.db", tmp_path / "debug.db"
    sums = [run_recorded(plain, waves, on=pocl).stdout,
            run_recorded(debug, SOURCE / "docs/examples/debugger", waves,
                         on=pocl, cwd=ROOT).stdout,
            run(waves, "-cl-opt-disable", on=pocl).stdout]
    assert sums[1] not in (sums[0], sums[2])

    report = audit(debug)
    assert changes(report, "removed") == [
        ("-cl-single-precision-constant", "library")]
    assert report["queues"][0]["property"] == "profiling"

    undone = tmp_path / "undone.db"
    report = replay(debug, "--without-injected", "-o", undone, on=pocl,
                    status=1)
    assert report["first_divergence"]["kernel"] == "superpose"
    cldiverge("diff", plain, undone)
