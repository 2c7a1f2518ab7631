"""Installation, the scripts' package logic, and the demo's example."""

import shutil

import pytest

from harness import (CLDIVERGE, ROOT, SHIM, SOURCE, assert_identical,
                     need_command, program, record, replay, run, show)


def test_installed_command_finds_its_shim_after_a_move(tmp_path):
    staged, moved = tmp_path / "staged", tmp_path / "moved"
    if (ROOT / "Makefile").exists():
        run(need_command("make"), "-C", ROOT, "install", f"DESTDIR={staged}")
    else:
        for path in CLDIVERGE, *SHIM.parent.glob("libcldiverge*.so"):
            copy = staged / path.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
    command, = staged.glob("**/bin/cldiverge")
    command.parent.parent.rename(moved)

    capture = tmp_path / "run.db"
    result = run(moved / "bin" / "cldiverge", "record", "-o", capture, "--",
                 "sh", "-c", 'echo "$LD_PRELOAD"; exec "$0"',
                 program("kahan", "docs/examples"))
    shim, = moved.glob("**/libcldiverge.so")
    assert str(shim) in result.stdout
    assert len(show(capture)["launches"]) == 2


def test_fast_math_breaks_the_example(tmp_path, pocl):
    capture = record(tmp_path / "run.db", program("kahan", "docs/examples"),
                     on=pocl)
    assert_identical(replay(capture, on=pocl), 2)
    report = replay(capture, "--add-flags", "-cl-fast-relaxed-math", on=pocl,
                    status=1)
    assert report["launches"][1]["kernel"] == "kahan_sum"
    assert report["launches"][1]["verdict"] == "diverged"


PACKAGES = """
shell     command bash
widget    command widget
gadget?   command gadget
"""
# `apt-get install` provides the widget, and no release has the gadget.
STAND_INS = {
    "id": "echo $USER_ID",
    "sudo": 'echo sudo >>log; exec "$@"',
    "apt-cache": "echo 'Candidate: (none)'",
    "apt-get": 'echo "apt-get $*" >>log\n'
               'case $* in *install*widget*) ln -s bash widget; esac',
}


def ensure_packages(folder, stand_ins, user_id=0, status=0):
    """Runs the script where the path holds little but the stand-ins."""
    for name in "bash", "env", "ln":
        (folder / name).symlink_to(need_command(name))
    for name in stand_ins:
        (folder / name).write_text(f"#!/bin/sh\n{STAND_INS[name]}\n")
        (folder / name).chmod(0o755)
    (folder / "log").touch()
    return run(folder / "bash", "-euc", 'source "$0"; ensure_packages "$1"',
               SOURCE / "scripts" / "packages.sh", PACKAGES, cwd=folder,
               env={"PATH": folder, "USER_ID": user_id}, status=status)


@pytest.mark.parametrize("user_id", [0, 1000])
def test_missing_packages_are_announced_and_installed(tmp_path, user_id):
    result = ensure_packages(tmp_path, STAND_INS, user_id)
    log = (tmp_path / "log").read_text()
    assert result.stdout.startswith("Installing with apt-get: widget")
    assert "Going on without: gadget" in result.stdout
    assert log.index("update") < log.index("install") and "shell" not in log
    assert ("sudo" in log) == (user_id != 0)


@pytest.mark.parametrize("stand_ins", [["id"], ["id", "apt-get"]],
                         ids=["no-apt", "no-sudo"])
def test_what_cannot_be_installed_is_listed(tmp_path, stand_ins):
    result = ensure_packages(tmp_path, stand_ins, user_id=1000, status=1)
    assert result.stderr.splitlines()[1:] == ["  widget"]
    assert not (tmp_path / "log").read_text()
