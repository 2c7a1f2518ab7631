"""A page names the calls that the application did not recover from."""

from reporting import report, with_and_without_error


def test_the_page_of_two_runs_says_which_had_the_failure():
    page = report(*with_and_without_error(), status=2)
    call, = page.data["failed_calls"]
    assert call["side"] == "B" and "the device allows" in call["text"]


def test_the_page_of_a_replay_has_the_recorded_failure():
    _, bad = with_and_without_error()
    call, = report(bad, "--no-explain", status=0).data["failed_calls"]
    assert "the device allows" in call["text"]
