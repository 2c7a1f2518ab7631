"""Each case gets its cause, its line, its flags and its remedy."""

import pytest

from explaining import all_cases, explain_case, miss

pytestmark = pytest.mark.unsanitized

# One or two for each experiment, mostly on Oclgrind, which builds fastest.
EVERYDAY = {
    "bounds_rounded_range-oclgrind", "bounds_in_header-oclgrind",
    "race_missing_barrier-oclgrind", "race_histogram-oclgrind",
    "unset_accumulator-oclgrind", "unset_left_out-oclgrind",
    "unset_private-oclgrind", "order_float_atomics-oclgrind",
    "sync_read_elsewhere-oclgrind", "stale_flags-oclgrind",
    "flag_definition-oclgrind", "group_given-oclgrind",
    "macro_version-pocl-oclgrind", "accuracy_sine-pocl-oclgrind",
    "correct_same_value-oclgrind", "correct_padding-oclgrind",
    "correct_spare_room-oclgrind", "correct_in_place-oclgrind",
    "correct_compaction-oclgrind", "two_stray_and_race-oclgrind",
    "miscompile_butterfly-pocl-intel",
}


def marked(case):
    is_long = str(case) not in EVERYDAY and "nvidia" not in case.sides
    return pytest.param(case, id=str(case),
                        marks=[pytest.mark.long] if is_long else [])


@pytest.mark.parametrize("case", [marked(case) for case in all_cases()])
def test_case(tmp_path, case):
    report = explain_case(tmp_path, case)
    wrong = miss(case, report)
    if wrong and "missed" in case.data and "accusation" not in wrong:
        pytest.xfail(case.data["missed"])
    assert wrong is None, report
