"""Damaged and crafted captures get one clear line, under a memory cap."""

import random
import resource
import struct

import pytest

import craft
from harness import ASAN, assert_trouble, cldiverge, long, runtime

COMMANDS = {
    "check": ["check"],
    "show": ["show"],
    "show-launch": ["show", "0"],
    "replay": ["replay"],
}
# A runtime's compiler needs room too; ASan reserves terabytes.
MEMORY_CAP = 1 << 30
TERABYTE = 1 << 40


def cap_resources():
    if not ASAN:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def attempt(command, capture, *options, on=None):
    """Runs in the capture's folder, and sees that nothing is left there."""
    name, *operands = COMMANDS[command]
    if name == "replay":
        operands += ["--icd", (on or runtime()).icd]
    folder = capture.parent
    (folder / "tmp").mkdir(exist_ok=True)
    before = sorted(folder.rglob("*"))
    result = cldiverge(name, capture.name, *operands, *options, cwd=folder,
                       env={"TMPDIR": folder / "tmp"}, status=(0, 1, 2),
                       preexec_fn=cap_resources)
    assert sorted(folder.rglob("*")) == before
    assert not set("\033\a\x9b") & set(result.stdout + result.stderr)
    return result


def assert_refused(capture, words, by=COMMANDS):
    """Commands not in `by` may have no need of the damaged part."""
    for command in COMMANDS:
        result = attempt(command, capture)
        if command == "replay" and command in by:
            assert result.status == 2, str(result)
            assert words in result.stdout + result.stderr, str(result)
        elif command in by:
            assert_trouble(result, capture.name, words)


def sample(cases, count, seed):
    """Fewer under the sanitizers, which are slow to start."""
    return random.Random(seed).sample(cases, count // (4 if ASAN else 1))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "hostile.db"


@pytest.mark.parametrize("length", [1, 50, 99, 512, 5000, -512, -511, -1])
def test_truncated(path, length):
    path.write_bytes(craft.FIXTURE.read_bytes()[:length])
    assert_refused(path, "cut short" if length not in (1, 50) else "not a")


@pytest.mark.parametrize("command, count", [
    ("check", 400), ("show", 200), ("show-launch", 60), long("replay", 24)])
def test_flipped_bit_gives_an_error_or_the_same_answer(path, command, count):
    def answer(result):
        if command == "replay":
            return result.status, result.json["summary"]
        return result.status, result.stdout

    original = craft.FIXTURE.read_bytes()
    path.write_bytes(original)
    expected = answer(attempt(command, path, "--json"))
    assert expected[0] == 0
    # Zeros are mostly free space.
    flips = [(at, 1 << bit) for at, byte in enumerate(original) if byte
             for bit in range(8)]
    refused = 0
    for at, mask in sample(flips, count, command):
        damaged = bytearray(original)
        damaged[at] ^= mask
        path.write_bytes(damaged)
        result = attempt(command, path, "--json")
        refused += result.status == 2
        assert result.status == 2 or answer(result) == expected, (at, result)
    assert refused


@pytest.mark.parametrize("sql, words", [
    ("CREATE TRIGGER t AFTER INSERT ON run BEGIN DELETE FROM run; END",
     "trigger 't'"),
    ("CREATE VIEW v AS SELECT zeroblob(1e9)", "view 'v'"),
    ("DROP TABLE wait; CREATE VIEW wait AS WITH RECURSIVE n(owner) AS"
     " (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT * FROM n", "view 'wait'"),
    ("ALTER TABLE kernel ADD COLUMN x AS (zeroblob(1e9))", "table 'kernel'"),
    ('CREATE TABLE "\033[2J"(x)', "not part of the format"),
    ("DROP INDEX launch_order", "'launch_order' is missing"),
    ("PRAGMA journal_mode = WAL", "write-ahead log"),
    ("DELETE FROM run", "run 1 is missing"),
    ("DELETE FROM command WHERE launch = 2", "2 of 3 launches"),
    ("UPDATE run SET launch_count = 2", "checksum"),
    ("UPDATE command SET launch = 0 WHERE launch = 1", "index of launches"),
    ("UPDATE command SET state = 'fine'", "impossible"),
])
def test_foreign_schema_or_lost_rows(path, sql, words):
    assert_refused(craft.edited(path, sql, reseal=False), words)


READ_LAUNCH = ("check", "show-launch", "replay")


@pytest.mark.parametrize("sql, words", [
    ("UPDATE memory SET size = 1 << 62", "size or place is impossible"),
    ("UPDATE memory SET size = -1", "size or place is impossible"),
    ("UPDATE memory SET root = id", "size or place is impossible"),
    ("UPDATE access SET start = -1", "outside its memory"),
    ("UPDATE access SET height = 1 << 62, depth = 4", "outside its memory"),
    ("UPDATE access SET after_size = 1 << 40", "wrong size"),
    ("UPDATE access SET after_digest = NULL", "data is missing"),
    ("UPDATE argument SET size = 1 << 30 WHERE kind = 'value'",
     "impossible size"),
    ("UPDATE argument SET access = 9", "does not fit"),
    ("UPDATE argument SET access_offset = -8", "outside its memory"),
    ("UPDATE argument SET memory = 77 WHERE memory", "memory 77 is missing"),
    ("UPDATE argument SET position = 5 WHERE position = 1", "missing or"),
    ("DELETE FROM argument", "not those of its kernel"),
    ("UPDATE command SET dimensions = 4", "dimensions"),
    ("UPDATE command SET global_x = 'many'", "impossible value"),
    ("UPDATE kernel SET name = char(27) || ']0;x' || char(7)", "control"),
    ("UPDATE parameter SET type_name = char(155) || '2J'", "control"),
    ("UPDATE device SET name = 'a' || char(10) || 'b'", "control"),
    ("UPDATE build SET directory = '/a/../..'", "'..'"),
    ("UPDATE build_input SET reference = 2 WHERE role = 'object'", "later"),
    ("UPDATE chunk SET size = 1 << 40", "impossible size"),
    ("UPDATE chunk SET codec = 9", "impossible size or codec"),
    ("UPDATE chunk SET start = 1 << 20", "outside its pack"),
    ("DELETE FROM chunk WHERE size = 65536", "chunk of data is missing"),
    ("UPDATE pack SET data = zeroblob(length(data))", "a chunk"),
])
def test_impossible_record(path, sql, words):
    assert_refused(craft.edited(path, sql), words, by=READ_LAUNCH)


@pytest.mark.parametrize("command, count", [("show", 60), long("replay", 12)])
def test_extreme_number_anywhere_crashes_nothing(path, command, count):
    cases = [(column, value) for column in craft.integer_columns()
             for value in (0, 3, -1, 1 << 31, 1 << 40, -1 << 63)]
    for (table, column), value in sample(cases, count, command):
        craft.edited(path, f"UPDATE OR IGNORE {table} SET {column} = {value}")
        if command == "replay":
            attempt("replay", path, "--timeout", "5")
        else:
            for operands in [], ["0"], ["2"]:
                attempt("show", path, *operands)


UPWARDS = "../" * 12


@pytest.mark.parametrize("role, name", [
    ("file", "../escaped.h"),
    ("file", "/home/user/" + UPWARDS + "{folder}/escaped.h"),
    ("file", ""),
    ("header", UPWARDS + "{folder}/escaped.h"),
    ("header", "/a/.//" + UPWARDS + "{folder}/escaped.h"),
])
def test_include_path_that_climbs_out(path, role, name):
    with craft.editing(path) as db:
        db.execute("UPDATE build_input SET name = ? WHERE role = ?",
                   [name.format(folder=path.parent), role])
    assert_refused(path, "'..'", by=("check", "replay"))


def test_embedded_file_is_not_written_at_its_own_path(path, any_runtime):
    inputs = [("file", f"{path.parent}/file.h"),
              ("directory", f"{path.parent}/folder"),
              ("header", f"{path.parent}/header.h"),
              ("header", "inner/../other.h")]
    with craft.editing(path) as db:
        text = craft.put_file(db, b"text")
        db.executemany("INSERT INTO build_input VALUES(1, ?, ?, ?, 0, ?)",
                       [(position, *entry, text)
                        for position, entry in enumerate(inputs, 2)])
    assert attempt("check", path).status == 0
    assert attempt("replay", path, on=any_runtime).status in (0, 2)


def test_chunk_that_expands_hugely(path):
    bomb = craft.compress(bytes(1 << 28))
    with craft.editing(path) as db:
        db.execute("INSERT INTO pack VALUES(99, ?)", [bomb])
        db.execute("UPDATE chunk SET pack = 99, start = 0, stored_size = ?"
                   " WHERE size = 65536", [len(bomb)])
    assert_refused(path, "does not expand", by=READ_LAUNCH)


def test_terabyte_in_four_chunks(path):
    with craft.editing(path) as db:
        root = craft.put_terabyte(db)
        db.execute("UPDATE memory SET size = ? WHERE id = 1", [TERABYTE])
        db.execute("UPDATE argument SET size = ? WHERE memory = 1", [TERABYTE])
        db.execute("UPDATE access SET width = ?1, before_size = ?1,"
                   " after_size = ?1, before_digest = ?2, after_digest = ?2"
                   " WHERE owner IN (2, 3)", [TERABYTE, root])
    assert attempt("check", path).status == 0
    assert attempt("show", path).status == 0
    assert attempt("show-launch", path).status == 0
    assert attempt("replay", path).status == 2


def test_binaries_whose_origins_form_a_circle(path):
    craft.edited(path, """
        DELETE FROM build_input;
        UPDATE build SET step = 'build', form = 'binary', origin = 3 - id,
            code = (SELECT code FROM build WHERE id = 1)""")
    for command in COMMANDS:
        assert attempt(command, path).status or command != "replay"


def test_links_that_double_at_each_level(path):
    with craft.editing(path) as db:
        for build in range(3, 60):
            db.execute("INSERT INTO build(id, program, device, step, form,"
                       " status, directory, globals_size, origin)"
                       " VALUES(?1, ?1, 1, 'link', 'linked', 0, '/', 0, 0)",
                       [build])
            db.executemany("INSERT INTO build_input"
                           " VALUES(?1, ?2, 'object', NULL, ?1 - 1, NULL)",
                           [(build, 0), (build, 1)])
        db.execute("UPDATE kernel SET build = 59")
    for command in COMMANDS:
        assert attempt(command, path).status or command != "replay"


def test_escape_codes_in_free_text_are_shown_harmless(path):
    text = "\033[2J\033]0;title\a\x9b"
    with craft.editing(path) as db:
        db.execute("UPDATE run SET state = 'stopped', stop_reason = ?1,"
                   " ending = ?1, command_line = ?1, directory = ?1,"
                   " host = ?1, selected_kernels = ?1, caches_off = ?1",
                   [text])
        db.execute("UPDATE variable SET value = ?", [text])
        db.execute("UPDATE build SET requested = ?1, reported = ?1, log = ?1",
                   ["-" + text])
        db.execute("UPDATE build SET code = ? WHERE id = 1",
                   [craft.put_file(db, f"#error {text}\n".encode())])
        db.execute("UPDATE command SET state = 'skipped', reason = ?1,"
                   " doubt = ?1 WHERE launch = 1", [text])
    for command in COMMANDS:
        assert "\\x1b" in attempt(command, path).stdout
        assert attempt(command, path, "--json").json


TREES = [("command", craft.Pages.INTERIOR_TABLE),
         ("launch_order", craft.Pages.INTERIOR_INDEX),
         ("argument", craft.Pages.INTERIOR_INDEX),
         ("chunk", craft.Pages.INTERIOR_INDEX)]


@pytest.mark.parametrize("name, kind", TREES)
def test_tree_that_is_its_own_branch(path, name, kind):
    pages = craft.Pages(craft.edited(path, ""))
    root = pages.roots[name]
    pages[root] = pages.branch(kind, root, 1)
    assert_refused(pages.save(), "damaged", by=READ_LAUNCH)


@pytest.mark.parametrize("name, kind", TREES)
def test_tree_with_a_trillion_shared_leaves(path, name, kind):
    pages = craft.Pages(craft.edited(path, ""))
    root = pages.roots[name]
    for _ in range(8):
        pages[root] = pages.branch(kind, pages.append(pages[root]), 40)
    assert_refused(pages.save(), "damaged", by=("check",))


def test_schema_with_a_trillion_shared_leaves(path):
    pages = craft.Pages(craft.edited(path, ""))
    page, = struct.unpack_from(">I", pages.data, 108)
    for _ in range(8):
        page = pages.append(pages.branch(pages.INTERIOR_TABLE, page, 40))
    struct.pack_into(">I", pages.data, 108, page)
    assert_refused(pages.save(), "damaged")


def test_rows_that_share_one_long_value(path):
    pages = craft.Pages(craft.edited(path, ""))
    pages[pages.roots["variable"]] = pages.variables_sharing_a_value(8)
    assert_refused(pages.save(), "larger than the file")


def test_journal_that_names_another_file(path):
    victim = path.parent / "victim"
    victim.write_text("precious")
    name = bytes(victim)
    magic = bytes.fromhex("d9d505f920a163d7")
    pages = craft.edited(path, "").stat().st_size // 512
    header = magic + struct.pack(">5I", 0, 0, pages, 512, 512)
    path.with_name(path.name + "-journal").write_bytes(
        header.ljust(512, b"\0") + bytes(4) + name +
        struct.pack(">II", len(name), sum(name)) + magic)
    assert_refused(path, "did not write")
    assert victim.read_text() == "precious"


def test_log_beside_the_capture(path):
    craft.edited(path, "").with_name(path.name + "-wal").write_bytes(bytes(99))
    assert_refused(path, "did not write")
