"""What the tests of shards, ranks and JUnit share."""

import difflib

from harness import cldiverge
from kernels import PRELUDE

# CHANGE alters `scale` and `wave`, and never `steady`.
CHANGE = ("--add-flags", "-DFACTOR=4")
KERNELS = PRELUDE + """
typedef struct { float height; uint turn; } crest;
kernel void steady(global uint *a) { a[I] += 1; }
kernel void scale(global uint *a) { a[I] = I * FACTOR; }
kernel void wave(global crest *a) {
    if (I < 128) a[I].height = 1 + I * FACTOR * 0x1p-20f;
}
"""


def write_source(folder, source=KERNELS, name="kernels.cl"):
    (folder / name).write_text(source)
    return folder / name


def save_shards(folder, count, *arguments, name="part", **options):
    for index in range(count):
        cldiverge("replay", *arguments, "--shard", f"{index}/{count}",
                  "--results", folder / f"{name}.%r", **options)
    return [folder / f"{name}.{index}" for index in range(count)]


def assert_as_one_run(parts, *arguments, forms=((), ("--json",)), **options):
    """Returns the result of the last form."""
    for form in forms:
        whole = cldiverge("replay", *arguments, *form, status=None, **options)
        combined = cldiverge("combine", *reversed(parts), *form,
                             status=whole.status)
        assert combined.stdout == whole.stdout, "".join(difflib.unified_diff(
            whole.stdout.splitlines(True), combined.stdout.splitlines(True)))
        assert combined.stderr == whole.stderr
    return combined
