"""--force replaces only an earlier output of the same kind, once it can."""

import os
import resource
import shutil

import pytest

import craft
import harness
from harness import assert_trouble, cldiverge, program

ON = {"on": "oclgrind"}
KIB = 1024


def application(launches):
    return program("lifecycle"), "plain", launches


def several(*launches):
    """A command with one process after another."""
    return ("sh", "-ec", "; ".join(f'"$0" plain {n}' for n in launches),
            program("lifecycle"))


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes()
            for path in folder.rglob("*")}


def launches_in(folder):
    files = cldiverge("check", *folder.iterdir(), "--json").json["files"]
    return {os.path.basename(file["file"]): file["launches"] for file in files}


def limited_to(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE,
                                                     (size, size))}


@pytest.fixture(scope="module")
def noise():
    """Eight launches, each with 1 MiB that cannot be compressed."""
    return harness.record(harness.new_folder() / "noise.db",
                          program("lifecycle"), "noise", 8)


def writer(name, capture):
    """The words of a command, up to the name of its output."""
    export = "export", capture, "--launches", 1, "--force", "--format"
    return {"replay": ("replay", capture, "--force", "-o"),
            "report": ("report", capture, capture, "--force", "-o"),
            "junit": ("diff", capture, capture, "--junit"),
            }.get(name, (*export, name, "-o"))


@pytest.mark.parametrize("text", ["notes", "<!DOCTYPE html><title>a</title>"])
@pytest.mark.parametrize("name", ["replay", "report", "junit", "capture"])
def test_a_file_of_another_kind_stays(tmp_path, name, text):
    (tmp_path / "mine").write_text(text)
    result = cldiverge(*writer(name, craft.FIXTURE), tmp_path / "mine",
                       status=2)
    assert_trouble(result, "mine exists")
    assert contents(tmp_path) == {"mine": text.encode()}


def test_an_empty_file_from_mktemp_is_replaced(tmp_path):
    for name in "report", "capture":
        (tmp_path / name).touch()
        cldiverge(*writer(name, craft.FIXTURE), tmp_path / name)
    (tmp_path / "record").touch()
    harness.record(tmp_path / "record", *application(1), flags=["--force"],
                   **ON)
    assert [bool(data) for data in contents(tmp_path).values()] == [True] * 3


@pytest.mark.parametrize("name, limit", [
    ("replay", 6000), ("capture", 500), ("npy", 500), ("c", 500),
    ("report", 20)])
def test_an_output_that_cannot_be_finished_replaces_nothing(tmp_path, noise,
                                                            name, limit):
    command = *writer(name, noise), tmp_path / "out"
    cldiverge(*command)
    before = contents(tmp_path)
    result = cldiverge(*command, status=2, **limited_to(limit * KIB))
    assert "ulimit -f" in result.stderr or "too large" in result.stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["Makefile", "main.c", "README"])
def test_an_export_spares_the_sources_of_a_project(tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert_trouble(cldiverge(*writer("c", craft.FIXTURE), tmp_path, status=2),
                   name, "not from an export")
    assert contents(tmp_path) == {name: b"mine"}


def test_standard_output_beyond_the_file_size_limit(tmp_path):
    with open(tmp_path / "out", "w") as out:
        result = cldiverge("show", craft.FIXTURE, "--json", stdout=out,
                           status=2, **limited_to(100))
    assert_trouble(result, "too large")


@pytest.mark.parametrize("command, options", [
    (["./mistyped"], {}), (["true"], {}), (["sh", "-c", "exit 2"], {}),
    (["echo"], limited_to(10 * KIB))])
def test_a_recording_stays_until_there_is_a_new_one(tmp_path, command,
                                                    options):
    harness.record(tmp_path / "run.db", *several(1, 2), **ON)
    before = contents(tmp_path)
    harness.run_recorded(tmp_path / "run.db", *command, flags=["--force"],
                         status=2, **options)
    assert contents(tmp_path) == before


def test_record_spares_a_file_that_is_no_capture(tmp_path):
    path = tmp_path / "notes.db"
    path.write_text("mine")
    assert_trouble(harness.run_recorded(path, *application(1), status=2,
                                        flags=["--force"]), "not a capture")
    harness.run_preloaded(path, *application(1), env={"CLDIVERGE_FORCE": 1},
                          **ON)
    assert path.read_text() == "mine"


@pytest.mark.parametrize("way", ["record", "preload"])
def test_the_whole_earlier_recording_goes_and_no_more(tmp_path, way):
    path = tmp_path / "run.db"
    harness.record(tmp_path / "run.2.db", *application(7), **ON)
    harness.record(path, *several(1, 1, 1, 1), **ON)
    (tmp_path / "run.3.db").unlink()
    if way == "record":
        harness.record(path, *several(2, 3), flags=["--force"], **ON)
    else:
        harness.run_preloaded(path, *several(2, 3),
                              env={"CLDIVERGE_FORCE": 1}, **ON)
    assert launches_in(tmp_path) == {"run.db": 2, "run.2.db": 7, "run.3.db": 3}


def test_simultaneous_processes_keep_each_others_captures(tmp_path):
    command = ("sh", "-c", 'for n in 1 2 3 4 5; do "$0" plain $n & done; wait',
               program("lifecycle"))
    for _ in range(2):
        harness.record(tmp_path / "run.db", *command, flags=["--force"], **ON)
    assert sorted(launches_in(tmp_path).values()) == [1, 2, 3, 4, 5]


def test_an_earlier_capture_from_the_future_is_replaced(tmp_path):
    path = shutil.copy(craft.FIXTURE, tmp_path / "run.db")
    os.utime(path, (2**32, 2**32))
    harness.record(path, *several(1, 2), flags=["--force"], **ON)
    assert launches_in(tmp_path) == {"run.db": 1, "run.2.db": 2}
