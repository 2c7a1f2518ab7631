"""The unit tests of order, at sizes that take too long for every run."""

import pytest

import harness


@pytest.mark.long
@pytest.mark.parametrize("name, variable, size", [
    ("test_order_model", "CLDIVERGE_TEST_APPLICATIONS", 3000),
    ("test_order_scale", "CLDIVERGE_TEST_COMMANDS", 30000),
])
def test_at_a_larger_size(tmp_path, name, variable, size):
    harness.run(harness.program(name, "tests/analysis/order"),
                env={variable: size},
                cwd=tmp_path, timeout=900)
