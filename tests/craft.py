"""Edits captures as a stranger could, with hashes and checksums that hold.

It follows docs/format.md and shares no code with the store.
"""

import contextlib
import ctypes
import shutil
import sqlite3
import struct

from harness import TESTS

FIXTURE = TESTS / "fixtures" / "format1.db"
CHUNK = 65536
FANOUT = 256

# Each table of records, with the tables of its lists.
RECORDS = {
    "run": ["variable"], "device": [], "queue": [], "build": ["build_input"],
    "binary": [], "kernel": ["parameter"], "memory": [],
    "command": ["argument", "access", "wait"],
}
FILE_COLUMNS = {"code", "swapped_code", "data"}


class _Hash128(ctypes.Structure):
    _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]


_xxhash = ctypes.CDLL("libxxhash.so.0")
_xxhash.XXH3_128bits.restype = _Hash128
_xxhash.XXH3_64bits_withSeed.restype = ctypes.c_int64
_zstd = ctypes.CDLL("libzstd.so.1")


def digest(data):
    value = _xxhash.XXH3_128bits(data, ctypes.c_size_t(len(data)))
    return struct.pack(">QQ", value.high, value.low)


def compress(data):
    out = ctypes.create_string_buffer(len(data) + 1024)
    size = _zstd.ZSTD_compress(out, ctypes.c_size_t(len(out)), data,
                               ctypes.c_size_t(len(data)), 1)
    return ctypes.string_at(out, size)


def _fold(total, value):
    if isinstance(value, (str, bytes)):
        data = value.encode() if isinstance(value, str) else value
        total += 1
    else:
        data = struct.pack("<q", int(value or 0))
    return _xxhash.XXH3_64bits_withSeed(data, ctypes.c_size_t(len(data)),
                                        ctypes.c_int64(total))


def _fold_row(db, total, row):
    for column, value in zip(row.keys(), row):
        if column in FILE_COLUMNS and value:
            value, = db.execute("SELECT (SELECT data FROM file"
                                " WHERE digest = ?)", [value]).fetchone()
        elif column.endswith("digest"):
            value = value or bytes(16)
        if column not in ("owner", "position", "checksum"):
            total = _fold(total, value)
    return total


def _reseal(db):
    for table, lists in RECORDS.items():
        for row in db.execute(f"SELECT * FROM {table}").fetchall():
            total = _fold_row(db, 0, row)
            for name in lists:
                items = db.execute(f"SELECT * FROM {name} WHERE owner = ?",
                                   [row["id"]]).fetchall()
                total = _fold(total, len(items))
                for item in items:
                    total = _fold_row(db, total, item)
            db.execute(f"UPDATE {table} SET checksum = ? WHERE id = ?",
                       [total, row["id"]])


@contextlib.contextmanager
def editing(path, reseal=True, original=FIXTURE):
    """Yields a connection to a new copy of a capture."""
    shutil.copyfile(original, path)
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.row_factory = sqlite3.Row
        db.execute("PRAGMA synchronous = OFF")
        yield db
        if reseal:
            _reseal(db)


def edited(path, sql, reseal=True):
    with editing(path, reseal) as db:
        db.executescript(sql)
    return path


def integer_columns():
    """Each as (table, column)."""
    with contextlib.closing(sqlite3.connect(FIXTURE)) as db:
        return db.execute(
            "SELECT t.name, c.name FROM sqlite_master t,"
            " pragma_table_info(t.name) c"
            " WHERE t.type = 'table' AND c.type = 'INTEGER'").fetchall()


def put_file(db, data):
    db.execute("INSERT OR IGNORE INTO file(digest, data) VALUES(?, ?)",
               [digest(data), data])
    return digest(data)


def put_chunk(db, data):
    pack = db.execute("INSERT INTO pack(data) VALUES(?)", [data]).lastrowid
    db.execute("INSERT OR IGNORE INTO chunk VALUES(?, ?, 0, ?, 0, ?)",
               [digest(data), len(data), pack, len(data)])
    return digest(data)


def put_terabyte(db):
    """The largest content there can be, of zeros, in four chunks."""
    root = put_chunk(db, bytes(CHUNK))
    for _ in range(3):
        root = put_chunk(db, root * FANOUT)
    return root


def _varint(value, more=0):
    head = _varint(value >> 7, 0x80) if value >> 7 else b""
    return head + bytes([value & 0x7f | more])


class Pages:
    """The fixture's bytes, for changes that SQL cannot make."""

    SIZE = 512
    INTERIOR_INDEX, INTERIOR_TABLE, LEAF_INDEX = 2, 5, 10

    def __init__(self, path):
        self.path = path
        self.data = bytearray(path.read_bytes())
        with contextlib.closing(sqlite3.connect(path)) as db:
            self.roots = dict(
                db.execute("SELECT name, rootpage FROM sqlite_master"))

    def __getitem__(self, number):
        return self.data[(number - 1) * self.SIZE:number * self.SIZE]

    def __setitem__(self, number, page):
        self.data[(number - 1) * self.SIZE:number * self.SIZE] = page

    def append(self, page):
        self.data += page
        return len(self.data) // self.SIZE

    def _page(self, kind, cells, last_child=b""):
        """The cells are of one length."""
        count, length = len(cells), len(cells[0])
        start = self.SIZE - count * length
        header = struct.pack(">BHHHB", kind, 0, count, start, 0) + last_child
        header += struct.pack(f">{count}H", *range(start, self.SIZE, length))
        return header.ljust(start, b"\0") + b"".join(cells)

    def branch(self, kind, child, count):
        """An interior page whose `count` + 1 branches all lead to `child`."""
        # The key: rowid 1, or a record of the one integer 1.
        key = b"\1" if kind == self.INTERIOR_TABLE else b"\2\2\x09"
        pointer = struct.pack(">I", child)
        return self._page(kind, [pointer + key] * count, pointer)

    def variables_sharing_a_value(self, count):
        """A leaf whose rows all go on in one page, which follows itself."""
        endless = struct.pack(">I", len(self.data) // self.SIZE + 1)
        self.append(endless.ljust(self.SIZE, b"x"))
        # With whole pages of overflow, SQLite keeps 39 bytes in the leaf.
        size = 39 + 30 * (self.SIZE - 4)
        types = b"\7\1\1\x0f" + _varint(13 + 2 * (size - 10))
        rows = [types + bytes([1, i]) + b"A" for i in range(count)]
        return self._page(self.LEAF_INDEX, [
            _varint(size) + row.ljust(39, b"x") + endless for row in rows])

    def save(self):
        struct.pack_into(">I", self.data, 28, len(self.data) // self.SIZE)
        self.path.write_bytes(self.data)
        return self.path
