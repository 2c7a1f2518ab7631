"""Every field of a report is computed, documented and kept by shards.

lib/util/report_fields.h describes the field lists. If a new field is empty in
all the reports below, add a launch to `reports` that gives it a value.
"""

import re

import numpy as np
import pytest

from automating import CHANGE, assert_as_one_run, save_shards
from craft import editing
from harness import SOURCE, cldiverge, new_folder, replay
from kernels import PRELUDE, flag_for_globals, record_kernel, record_kernels

# The lists that new statistics join. Each of their keys must get a value.
EXERCISED = ("COMPARISON", "DIFFERENCE", "LAUNCH_RESULT", "REPLAY_INFO")
PAGES = ("replay", "comparison", "growth", "light", "printf", "automation")

LIST = re.compile(r"^#define (\w+)_FIELDS \\\n((?:.*\\\n)*.*)", re.M)
KEY = re.compile(r'FIELD\([^"()]*, "(\w+)"')

# The replay has CHANGED where the recording had not.
KERNELS = PRELUDE + r"""
#define CHANGED (FACTOR != 3)
#define PAIR(before, after) (CHANGED ? (after) : (before))
typedef struct { float height; uint turn; } crest;
kernel void specials(global float *a) {
    float values[] = {PAIR(1, NAN), PAIR(1, INFINITY), PAIR(NAN, 1),
                      PAIR(INFINITY, 1), PAIR(NAN, -NAN), PAIR(0.0f, -0.0f),
                      PAIR(1e-40f, 0), PAIR(1, 1.5f)};
    a[I] = values[I % 8];
}
kernel void members(global crest *a) { if (I < 128) a[I].height = FACTOR; }
kernel void padding(global float4 *a) { if (I < 64) a[I].w = FACTOR; }
kernel void doubt(global float *a) {
    a[I] = I ? 1 + CHANGED * 0x1p-23f : as_float((uint)get_num_groups(1));
}
kernel void prints(global uint *a) { if (!I) printf("%d\n", FACTOR); }
kernel void scale(global uint *a) { a[I] = I * FACTOR; }
#if !CHANGED
kernel void vanishes(global uint *a) { a[I] = 7; }
#endif
"""
NEEDS_POCL = PRELUDE + """
kernel void first(global uint *a) {
#ifdef POCL_DEVICE_ADDRESS_BITS
    a[I] += 5;
#endif
}
kernel void second(global uint *a) { a[I] += 1; }
"""


@pytest.fixture(scope="module")
def lists():
    """The text of each field list and of its header, by the list's name."""
    headers = [path.read_text() for top in ("lib", "replay")
               for path in (SOURCE / top).rglob("*.h")]
    return {name: (rows, text) for text in headers
            for name, rows in LIST.findall(text)}


def combined(*arguments, **options):
    """The JSON of a replay, whose shards must give the same reports."""
    parts = save_shards(new_folder(), 2, *arguments, **options)
    return assert_as_one_run(parts, *arguments, forms=[["-v"], ["--json"]],
                             **options).json


@pytest.fixture(scope="module")
def reports(pocl, oclgrind):
    folder = new_folder()
    (folder / "expected.txt").write_text("1\n" * 256)
    main = record_kernels(folder, KERNELS, "specials", "members", "padding",
                          "doubt", "prints", "scale", "vanishes", name="main",
                          on=pocl)
    aliased = record_kernel(folder, PRELUDE + """
        kernel void k(global float *a, global float *b) { b[I] = FACTOR; }
        """, np.zeros(4, np.float32), "same", on=pocl)
    with editing(folder / "open.db", original=aliased) as db:
        db.execute("UPDATE run SET state = 'open'")
    light = record_kernels(folder, NEEDS_POCL, "first", "second", name="light",
                           flags=["--light"], on=pocl)
    return [
        combined(main, folder / "open.db", *CHANGE, "--ulp", 1, "--type",
                 "padding:0=float3", "--expect",
                 f"scale:0={folder}/expected.txt", on=pocl),
        combined(main, *CHANGE, "--chain", "--repeat", 2, on=pocl),
        combined(light, "--device", "oclgrind", on=oclgrind),
    ]


def members_of(value):
    """Yields the keys and values of all objects, however deep they lie."""
    if isinstance(value, dict):
        yield from value.items()
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from members_of(item)


def test_a_field_list_declares_all_members_of_its_struct(lists):
    assert set(EXERCISED) <= set(lists)
    for name, (_, header) in lists.items():
        assert f"struct {name.lower()} {{\n\t{name}_FIELDS\n}};" in header


def test_every_field_gets_a_value_that_survives_shards(lists, reports):
    filled = {key for key, value in members_of(reports) if value}
    for name in EXERCISED:
        keys = set(KEY.findall(lists[name][0]))
        assert keys and not keys - filled, f"{name}: {keys - filled} is empty"


def test_every_key_is_in_the_manual(lists, reports):
    manual = "".join((SOURCE / f"docs/{page}.md").read_text()
                     for page in PAGES)
    prose = re.sub(r"^```.*?^```", "", manual, flags=re.M | re.S)
    quoted = " ".join(re.findall(r"`([\w.\[\]]+)`", prose))
    keys = {key for key, _ in members_of(reports)}
    keys.update(*(KEY.findall(rows) for rows, _ in lists.values()))
    assert sorted(keys - set(re.findall(r"\w+", quoted))) == []


def test_addresses_are_no_error_of_a_combined_chain(tmp_path, pocl):
    capture = record_kernel(tmp_path, """
        typedef struct { global float *p; } link;
        kernel void k(global link *a, global float *b) { a->p = b; }
        """, np.zeros(1, np.uint64), np.zeros(4, np.float32),
                            options=flag_for_globals(on=pocl), on=pocl)
    parts = save_shards(tmp_path, 1, capture, "--chain", on=pocl)
    for report in (replay(capture, "--chain", on=pocl, status=2),
                   cldiverge("combine", *parts, "--json", status=2).json):
        launch, = report["launches"]
        assert launch["differences"] and launch["error"] is None
