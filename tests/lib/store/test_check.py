"""`cldiverge check`, and the format as a stored capture has it."""

import contextlib
import os
import shutil
import sqlite3

import pytest

import craft
from harness import assert_identical, assert_trouble, cldiverge, replay, show


@pytest.fixture
def capture(tmp_path):
    return shutil.copyfile(craft.FIXTURE, tmp_path / "run.db")


def query(capture, sql):
    with contextlib.closing(sqlite3.connect(capture)) as db:
        return db.execute(sql).fetchall()


def test_format_1_is_sound_and_left_untouched(capture):
    report = cldiverge("check", capture, "--json").json
    (chunks, size), = query(capture, "SELECT count(*), sum(size) FROM chunk")
    entry, = report["files"]
    assert report["sound"] and entry["incomplete"] is None
    assert (entry["launches"], entry["records"]) == (3, 16)
    assert (entry["chunks"], entry["bytes"]) == (chunks, size)
    assert "sound; 3 launches" in cldiverge("check", capture).stdout
    assert capture.read_bytes() == craft.FIXTURE.read_bytes()
    assert list(capture.parent.iterdir()) == [capture]


def test_format_1_is_shown(capture):
    report = show(capture)
    assert report["complete"]
    assert [launch["kernel"] for launch in report["launches"]] == [
        "add", "add", "first_channel"]


def test_format_1_replays(capture, default_runtime):
    assert_identical(replay(capture, "--icd", default_runtime.icd), 3)


def test_checksums_are_as_documented(tmp_path):
    sql = "SELECT checksum FROM command UNION ALL SELECT checksum FROM build"
    resealed = craft.edited(tmp_path / "a.db", "UPDATE build SET checksum = 0")
    assert query(resealed, sql) == query(craft.FIXTURE, sql)


def test_views_answer_in_plain_sql(capture):
    assert query(capture, "SELECT kernel, global_x FROM launches")[2] == (
        "first_channel", 16)
    assert query(capture, "SELECT name FROM arguments"
                 " WHERE launch = 2 AND changed") == [("out",)]
    assert query(capture, "SELECT step FROM builds"
                 " WHERE source LIKE '%void add%'") == [("compile",)]


@pytest.mark.parametrize("change, reason", [
    ("state = 'open'", "ended abruptly"),
    ("state = 'open', ending = 'killed by SIGKILL'", "killed by SIGKILL"),
    ("state = 'stopped', stop_reason = 'the disk is full'", "disk is full"),
])
def test_incomplete_but_sound_says_so(tmp_path, change, reason):
    capture = craft.edited(tmp_path / "a.db", f"UPDATE run SET {change}")
    text = cldiverge("check", capture).stdout
    assert "sound" in text and "incomplete" in text and reason in text
    entry, = cldiverge("check", capture, "--json").json["files"]
    assert reason in entry["incomplete"]


def test_one_bad_file_among_several(capture, tmp_path):
    result = cldiverge("check", tmp_path / "absent.db", capture, "--json",
                       status=2)
    assert_trouble(result, "absent.db", "No such file")
    assert not result.json["sound"]
    assert [entry["sound"] for entry in result.json["files"]] == [False, True]


def test_bad_usage(capture):
    assert_trouble(cldiverge("check", status=2), "no capture")
    assert_trouble(cldiverge("check", "--fast", capture, status=2), "--fast")


@pytest.mark.parametrize("command", ["check", "show", "replay"])
@pytest.mark.parametrize("make, words", [
    (lambda path: None, "No such file"),
    (lambda path: path.touch(), "empty"),
    (lambda path: path.mkdir(), "directory"),
    (os.mkfifo, "special file"),
    (lambda path: path.write_text("int main;\n"), "not a cldiverge capture"),
    (lambda path: query(path, "CREATE TABLE t(x)"), "an SQLite database, but"),
    (lambda path: craft.edited(path, "PRAGMA user_version = 7"),
     "format 7 is newer"),
], ids=["missing", "empty", "folder", "pipe", "text", "foreign", "newer"])
def test_what_is_no_capture(tmp_path, command, make, words):
    path = tmp_path / "run.db"
    make(path)
    assert_trouble(cldiverge(command, path, status=2), path, words)
