"""Records a CPU runtime as a GPU, and compares the ways of recording."""

import harness
from recording import DEFERRED, record_unnoticed

LIGHT = ["--light"]


def record(folder, *words, program="medley", as_gpu=True, flags=(),
           refuses=""):
    """Records a scenario as on a GPU, unless the default runtime is one."""
    name = f"{as_gpu}{''.join(flags)}"
    env = posing(folder / f"{name}.counts", refuses) if as_gpu else None
    return record_unnoticed(folder / f"{name}.db", harness.program(program),
                            *words, flags=flags, env=env)


def posing(counts, refuses=""):
    if harness.DEFAULT_RUNTIME == "nvidia":
        return {}
    return {"OPENCL_LAYERS": str(harness.program("libposing_as_gpu.so")),
            "POSING_COUNTS": str(counts), "POSING_REFUSES": refuses}


def access_rows(capture):
    return capture.rows(
        "SELECT kind, launch, state, memory, before_digest, after_digest "
        "FROM command JOIN access ON owner = id ORDER BY id, position")


def ran_ahead(capture):
    return sum(bool(marks & DEFERRED) for marks in capture.launches("marks"))


def plain_replay(capture):
    harness.assert_identical(harness.replay(capture.path))
