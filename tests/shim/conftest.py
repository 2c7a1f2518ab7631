"""The fixtures of the tests of recording."""

import pytest

pytest.register_assert_rewrite("posing", "recording")

import harness  # noqa: E402
from recording import record_unnoticed  # noqa: E402


@pytest.fixture
def runtime():
    """The name of the runtime, unless on() gives several."""
    return harness.DEFAULT_RUNTIME


@pytest.fixture
def scenario(tmp_path, runtime):
    """Records one of tests/programs: scenario("buffers", "aliased")."""
    def record(program, *words, **options):
        return record_unnoticed(tmp_path / "run.db", harness.program(program),
                                *words, runtime=runtime, **options)
    return record
