"""The command as a whole: help, version and unknown words."""

import re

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
