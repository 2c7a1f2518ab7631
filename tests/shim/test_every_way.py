"""The other tests' scenarios again, with every shortcut that the shim has."""

import pytest

from posing import LIGHT, plain_replay, posing
from recording import only_on

pytestmark = pytest.mark.long

SCENARIOS = {
    "buffers": "sub-buffers released-parent aliased overlapping disjoint "
               "null-and-local geometry host-pointer hidden-from-host "
               "hidden-sub-buffer const-cast-away odd-sizes with-properties",
    "images": "types row-over-buffer hidden-from-host transfers samplers",
    "transfers": "written mapped mapped-twice filled copied written-rectangle "
                 "copied-rectangle migrated",
    "pointers": "interior,coarse interior,fine reallocated,coarse "
                "list-listed,coarse inside-value,coarse "
                "mapped,coarse gated,fine gated-among-others,coarse",
    "queues": "out-of-order alternating overwritten-out-of-order "
              "overwritten-from-another-queue "
              "overwritten-from-another-queue,gated threads halves contexts",
    "user_events": "launches transfers map through-marker two-gates overtaken "
                   "overtaken-out-of-order other-thread released-objects "
                   "unmapped-host-memory",
    "observing": "callback callback-enqueues callback-locks "
                 "callback-opens-gate destructor refusals",
    "command_buffer": "repeated gated with-transfers",
    "lifecycle": "two-kernels fork-idle pending exit-from-thread "
                 "launch-at-exit",
}


@only_on("pocl")
@pytest.mark.parametrize("flags", [[], LIGHT], ids=["full", "light"])
@pytest.mark.parametrize("program, words", [
    (program, words) for program, all_words in SCENARIOS.items()
    for words in all_words.split()])
def test_as_on_a_busy_gpu(scenario, tmp_path, runtime, program, words, flags):
    env = {**posing(tmp_path / "counts"), "WARM_QUEUES": 1}
    plain_replay(scenario(program, *words.split(","), flags=flags, env=env))
