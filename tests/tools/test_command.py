"""The command as a whole: help, version and unknown words."""

import re

import pytest

from harness import assert_trouble, cldiverge


def test_version():
    assert re.fullmatch(r"cldiverge [\d.]+\n", cldiverge("--version").stdout)


def test_every_listed_subcommand_has_help():
    names = re.findall(r"^  (\w+)  ", cldiverge("--help").stdout, re.M)
    assert {"record", "replay", "check"} <= set(names)
    for name in names:
        text = cldiverge(name, "--help", leaks=False).stdout
        assert f"cldiverge {name}" in text
        assert cldiverge("help", name).stdout == text


def test_unknown_subcommand():
    assert_trouble(cldiverge("frobnicate", status=2), "frobnicate")


def test_no_subcommand():
    assert_trouble(cldiverge(status=2), "--help")


@pytest.mark.parametrize("words, hint", [
    (["./app"], "cldiverge record -- ./app"),
    (["--json", "show"], "--json before the command"),
    (["record", "app"], "put ./ in front"),
    (["record", "./app --steps 3"], "quotes"),
    (["record", "STEPS=3", "./app"], "set variables in front"),
    (["replay", "run.db", "-cl-mad-enable"], "-cl-mad-enable is a build flag"),
    (["replay", "--add-flags", "-g", "-cl-mad-enable", "run.db"], "quotes"),
])
def test_a_common_slip_gets_a_hint(tmp_path, words, hint):
    (tmp_path / "app").touch(0o755)
    assert_trouble(cldiverge(*words, cwd=tmp_path, status=2), hint)
