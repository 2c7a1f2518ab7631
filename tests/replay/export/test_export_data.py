"""Arrays, small captures, light captures, and what is refused."""

import contextlib
import re
import sqlite3

import numpy as np
import pytest

import craft
from exporting import BODY, COUNT, assert_passes, export
from harness import (SOURCE, assert_identical, assert_trouble, cldiverge,
                     long, record_scenario, replay, show)
from kernels import record_kernel


def arrays(folder):
    """By what follows the launch and the index in their names."""
    return {path.name.split("-", 2)[-1][:-4]: np.load(path)
            for path in folder.iterdir()}


def rows(capture, sql):
    with contextlib.closing(sqlite3.connect(capture)) as db:
        return db.execute(sql).fetchall()


def files(folder):
    return {path.relative_to(folder): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def test_arrays_have_the_kernels_types(bodies, tmp_path):
    report = export(bodies, "npy", tmp_path, "--launches", 0)
    found = arrays(tmp_path)
    before, after = found["bodies.before"], found["bodies.after"]
    assert before.dtype == after.dtype == BODY
    assert before["tag"].tolist() == [0, -1, -2, -3]
    assert (after["position"] == before["position"]
            + np.float32([0.1, 0, 0])).all()
    assert after["marks"].tolist() == COUNT * [[0, -7]]
    assert found["forces.after"].tolist() == [
        [1, 1 + i, 1] for i in range(COUNT)]
    assert found["small.after"].dtype == np.float16
    assert found["small.after"].tolist() == [0, 1.5, 3, 4.5]
    assert found["odd.after"].tolist() == list(range(7))
    assert found["step.value"][()] == np.float32(0.1)
    assert found["shift.value"].tolist() == [3, -7]
    assert found["extra.value"]["mass"] == 0.25
    assert {item["file"]: tuple(item["shape"])
            for item in report["launches"][0]["arrays"]} == {
        path.name: np.load(path).shape for path in tmp_path.iterdir()}


def test_an_array_serves_as_an_expectation(bodies, tmp_path, oclgrind):
    export(bodies, "npy", tmp_path, "--launches", 0)
    for moment, status in ("after", 0), ("before", 1):
        replay(bodies, "--launches", 0, "--expect",
               f"forces={tmp_path}/launch0-arg1-forces.{moment}.npy",
               on=oclgrind, status=status)


def test_a_given_type_and_the_bytes_that_it_leaves(bodies, tmp_path):
    export(bodies, "npy", tmp_path, "--launches", 0, "--type", "odd=ushort2")
    found = arrays(tmp_path)
    assert found["odd.before"].tolist() == [[0x100, 0x302]]
    assert found["odd.before-tail"].tolist() == [4, 5, 6]


def test_nested_structs_and_unions(tmp_path, oclgrind):
    capture = record_kernel(tmp_path, """
        typedef struct { uchar id; int3 cells[2]; } part;
        typedef struct {
            part parts[2];
            struct { short x; };
            union { float f; uint u; } either;
        } whole;
        kernel void k(global whole *w) {
            w[1].parts[1].cells[1].z = 7; w[1].x = 8; w[1].either.u = 9;
        }""", np.zeros(2 * 112, np.uint8), items=1, on=oclgrind)
    export(capture, "npy", tmp_path / "arrays")
    whole = arrays(tmp_path / "arrays")["w.after"][1]
    assert whole["parts"][1]["cells"][1].tolist() == [0, 0, 7, 0]
    assert whole["at 96"]["x"] == 8
    assert whole["either"].tobytes() == b"\x09\0\0\0"
    export(capture, "c", tmp_path / "bug")
    assert_passes(tmp_path / "bug", on=oclgrind)


def test_images_have_their_shape_and_channels(tmp_path, oclgrind):
    capture = record_scenario(tmp_path, "images", "types", on=oclgrind)
    report = export(capture, "npy", tmp_path / "arrays", "--launches", "0-")
    firsts = [item["arrays"][0] for item in report["launches"]]
    assert {tuple(first["shape"]) for first in firsts} == {
        (5, 4), (3, 5, 4), (2, 3, 5, 4)}
    words = (0x30 + np.arange(4096) * 7 % 23).astype(np.uint8).view(np.uint32)
    for first in firsts:
        pixels = np.load(tmp_path / "arrays" / first["file"])
        assert first["channels"] == "rgba"
        assert (pixels.ravel() == words[:pixels.size]).all()


def test_channels_that_share_a_word_are_taken_apart(tmp_path):
    """The fixture's image of 64 bytes becomes CL_RGB, CL_UNORM_SHORT_565."""
    export(craft.FIXTURE, "npy", tmp_path / "plain", "--launches", 2)
    words = arrays(tmp_path / "plain")["image.before"].ravel().view(np.uint16)
    capture = craft.edited(tmp_path / "run.db", """
        UPDATE memory SET channel_order = 0x10B4, channel_type = 0x10D4,
            pixel_size = 2, width = row_pitch / 2 WHERE kind = 'image'""")
    export(capture, "npy", tmp_path / "packed", "--launches", 2)
    pixels = arrays(tmp_path / "packed")["image.before"].reshape(-1, 3)
    assert words.any() and (pixels.T == [words >> 11, words >> 5 & 63,
                                         words & 31]).all()


def test_a_capture_of_chosen_launches_replays(bodies, tmp_path, oclgrind):
    small = tmp_path / "small.db"
    export(bodies, "capture", small, "--launches", "0,2")
    assert cldiverge("check", small, "--json").json["sound"]
    shown = show(small)
    assert shown["complete"] and not shown["order"]["checked"]
    assert [item["launch"] for item in shown["launches"]] == [0, 2]
    assert_identical(replay(small, on=oclgrind), 2)
    replay(small, "--add-flags", "-DBIAS=3", on=oclgrind, status=1)
    assert small.stat().st_size < 200_000
    assert small.stat().st_mode & 0o777 == 0o600


def test_a_capture_has_only_what_its_launches_need(tmp_path, oclgrind):
    capture = record_scenario(tmp_path, "building", "reused-handles",
                              on=oclgrind)
    small = tmp_path / "small.db"
    export(capture, "capture", small, "--kernel", "flip", "--launches", "2-4")
    assert rows(small, "SELECT launch, kernel FROM launches") == [(3, "flip")]
    for table in "build", "kernel", "memory", "command", "file":
        assert rows(small, f"SELECT count(*) FROM {table}") == [(1,)], table
    assert set(rows(small, "SELECT digest FROM chunk")) == set(rows(
        small, "SELECT before_digest FROM access UNION "
               "SELECT after_digest FROM access"))


@pytest.mark.parametrize("words", [
    "binaries reloaded-object", long("building linked"),
    long("buffers sub-buffers"), long("images row-over-buffer")])
def test_a_capture_keeps_what_they_refer_to(tmp_path, oclgrind, words):
    capture = record_scenario(tmp_path, *words.split(), on=oclgrind)
    small = tmp_path / "small.db"
    export(capture, "capture", small)
    cldiverge("check", small)
    assert_identical(replay(small, on=oclgrind))
    replay(small, "--add-flags", "-DFACTOR=5", on=oclgrind, status=1)


@pytest.fixture(scope="module")
def twins(tmp_path_factory, oclgrind):
    """One run as a full and as a light capture. It depends on the runtime."""
    return [record_kernel(tmp_path_factory.mktemp("twin"), """
        kernel void k(global uint *a) {
        #ifdef POCL_DEVICE_ADDRESS_BITS
            a[get_global_id(0)] += 5;
        #endif
            a[get_global_id(0)] *= 3;
        }""", np.arange(8, dtype=np.uint32), launches=4, flags=flags,
        on=oclgrind) for flags in ([], ["--light"])]


@pytest.mark.parametrize("form", ["c", "npy"])
def test_a_light_capture_gives_the_same_files(twins, tmp_path, oclgrind, form):
    for name, capture in zip("ab", twins):
        export(capture, form, tmp_path / name, "--launches", "1,3",
               on=oclgrind)
    assert files(tmp_path / "a") == files(tmp_path / "b") != {}


def test_a_light_capture_becomes_a_full_one(twins, tmp_path, oclgrind):
    export(twins[1], "capture", tmp_path / "full.db", "--launches", "1-2",
           on=oclgrind)
    assert rows(tmp_path / "full.db", "SELECT mode FROM run") == [("full",)]
    cldiverge("check", tmp_path / "full.db")
    assert_identical(replay(tmp_path / "full.db", on=oclgrind), 2)


@pytest.mark.long
def test_a_light_capture_away_from_its_device(twins, tmp_path, pocl):
    report = export(twins[1], "npy", tmp_path / "npy", "--launches", "0-1",
                    "--icd", pocl.icd, status=2)
    assert [item["exported"] for item in report["launches"]] == [True, False]
    assert all(item["reason"] for item in report["launches"])
    assert list(arrays(tmp_path / "npy")) == ["a.before"]
    for form in "c", "capture":
        assert_trouble(cldiverge("export", twins[1], "--format", form, "-o",
                                 tmp_path / form, "--launches", 0, "--icd",
                                 pocl.icd, status=2), "cannot be exported")
        assert not (tmp_path / form).exists()


@pytest.mark.parametrize("form", ["c", "npy"])
def test_a_launch_without_its_memory_is_refused(tmp_path, form):
    capture = craft.edited(tmp_path / "run.db", """
        UPDATE command SET state = 'skipped', reason = 'it takes a pipe'
        WHERE launch = 1""")
    assert_trouble(cldiverge("export", capture, "--format", form, "-o",
                             tmp_path / "out", "--launches", 1, status=2),
                   "launch 1 (add) cannot be exported: it takes a pipe")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("form", ["c", "npy", "capture"])
def test_nothing_is_overwritten_without_force(tmp_path, form):
    command = ("export", craft.FIXTURE, "--launches", 0, "--format", form,
               "-o", tmp_path / "out")
    assert "Exported launch 0 (add) to " in cldiverge(*command).stdout
    before = files(tmp_path)
    assert_trouble(cldiverge(*command, "--launches", 2, status=2), "--force")
    assert files(tmp_path) == before
    cldiverge(*command, "--launches", 2, "--force")
    assert files(tmp_path) != before


def test_force_spares_other_files_and_follows_no_link(tmp_path):
    out, elsewhere = tmp_path / "out", tmp_path / "elsewhere"
    for folder in out, elsewhere:
        folder.mkdir()
        (folder / "mine").write_text("mine")
    (out / "main.c").symlink_to(elsewhere / "mine")
    (out / "data").symlink_to(elsewhere)
    command = ("export", craft.FIXTURE, "--launches", 0, "--format", "c",
               "-o", out, "--force")
    assert_trouble(cldiverge(*command, status=2), "data/arg0.before")
    (out / "data").unlink()
    cldiverge(*command)
    assert list(files(elsewhere).values()) == [b"mine"]
    assert (out / "mine").read_text() == "mine"


@pytest.mark.parametrize("words, cause", [
    ("--launches 0 -o out", "give --format"),
    ("--launches 0 --format c", "-o"),
    ("--launches 0 --format zip -o out", "'zip'"),
    ("--format c -o out", "has 3 launches"),
    ("--launches 9 --format c -o out", "matches no launch"),
    ("--launches 0 --format npy -o out --ulp 1", "only to --format c"),
    ("--format capture -o out --type 0=int", "does not apply"),
    ("--launches 0 --format c -o run.db --force", "not a folder"),
    ("--launches 0 --format c -o absent/out", "No such file"),
    ("--format capture -o run.db --force", "being read"),
])
def test_bad_requests(tmp_path, words, cause):
    craft.edited(tmp_path / "run.db", "")
    before = files(tmp_path)
    assert_trouble(cldiverge("export", "run.db", *words.split(), cwd=tmp_path,
                             status=2), cause)
    assert files(tmp_path) == before


def test_the_manuals_queries(tmp_path):
    capture = craft.edited(tmp_path / "run.db", """
        UPDATE command SET duration_ns = 1e6 * (launch + 1) WHERE launch >= 0;
        UPDATE build SET log = 'warning: unused' WHERE id = 2""")
    text = (SOURCE / "docs/export.md").read_text()
    assert [rows(capture, sql)
            for sql in re.findall(r"```sql\n(.*?)```", text, re.S)] == [
        [("add", 2, 3.0), ("first_channel", 1, 3.0)],
        [(0, "add", "data"), (1, "add", "data")],
        [("add", None, "warning: unused"),
         ("first_channel", None, "warning: unused")]]
