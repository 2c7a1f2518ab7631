"""What the tests of `export` share."""

import os

import numpy as np

import harness
from harness import cldiverge, run

# Padding lies after `tag`, in the fourth lane of `position`, and at the end.
BODIES = """
typedef struct { char tag; float3 position; short marks[2]; double mass; }
    body;
kernel void k(global body *bodies, global float3 *forces, global half *small,
              global const uchar *odd, float step, int2 shift, body extra) {
    size_t i = get_global_id(0);
    bodies[i].position.x += step;
    bodies[i].marks[1] = shift.y;
    bodies[i].mass = extra.mass + odd[i];
    forces[i].y = BIAS + i;
    vstore_half(1.5f * i, i, small);
}"""
BODY = np.dtype({"names": ["tag", "position", "marks", "mass"],
                 "formats": ["i1", "3f4", "2i2", "f8"],
                 "offsets": [0, 16, 32, 40], "itemsize": 48})
COUNT = 4


def export(capture, form, path, *options, **settings):
    """Returns the JSON."""
    return cldiverge("export", capture, "--format", form, "-o", path,
                     *options, "--json", **settings).json


def make(folder, *words, env=None, **options):
    """Any warning is an error. Sanitizers have no business with compilers."""
    harness.need_command("cc")
    paths = {name: os.environ.get(name) for name in ("CPATH", "LIBRARY_PATH")}
    return run(harness.need_command("make"), "-s", "-C", folder, *words,
               "CFLAGS=-Wall -Wextra -Wpedantic -Werror",
               env={"LD_PRELOAD": None, **paths, **(env or {})}, **options)


def reproduce(folder, *words, **options):
    """Runs what make() has built, whose own status make would hide."""
    return run(folder / "reproducer", *words, cwd=folder,
               env={"LD_PRELOAD": None}, **options)


def assert_passes(folder, launches=1, **options):
    result = make(folder, "run", **options)
    assert result.stdout.count("PASS: identical") == launches, str(result)
