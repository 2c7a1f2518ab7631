"""Runs and records kernels that a test has written.

One kernel `k` on NumPy arrays goes through tests/programs/any_kernel.c, and
several kernels on one buffer through tests/programs/launcher.c.
"""

import numpy as np

from harness import cldiverge, program, record, run

PRELUDE = """
#ifndef FACTOR
#define FACTOR 3
#endif
#define I get_global_id(0)
"""


def _command(folder, source, arguments, options, items, launches):
    words = []
    for index, argument in enumerate(arguments):
        path = folder / f"argument{index}"
        if isinstance(argument, str):
            words.append(argument)
            continue
        path.write_bytes(argument.tobytes())
        words.append(path if argument.ndim else f"value:{path}")
    return [program("any_kernel"), source, options,
            items or len(arguments[0]), launches, *words]


def record_kernel(folder, source, *arguments, options="", items=None,
                  launches=1, **settings):
    """An argument is an array, a NumPy scalar, "local:SIZE", "null" or "same".

    `items` may be "ITEMS/GROUP". `settings` go to harness.run().
    """
    return record(folder / "run.db", *_command(
        folder, source, arguments, options, items, launches), **settings)


def run_kernel(folder, source, *arguments, options=""):
    """Returns what the first argument holds after a run without cldiverge."""
    run(*_command(folder, source, arguments, options, None, 1))
    return np.fromfile(folder / "argument0.out", arguments[0].dtype)


def record_kernels(folder, source, *steps, name="run", **options):
    """Records FOLDER/NAME.db. The steps are those of launcher.c."""
    path = folder / f"{name}.cl"
    path.write_text(source)
    settings = [step for step in steps if step[0] == "="]
    launches = [step for step in steps if step[0] != "="]
    return record(folder / f"{name}.db", program("launcher"), *settings, path,
                  *launches, **options)


def flag_for_globals(**options):
    """PoCL 3 has program-scope variables in 2.0 only, later ones in 3.0."""
    device = cldiverge("devices", "--json", **options).json["devices"][0]
    is_old = device["driver"].startswith(("1.", "3."))
    return "-cl-std=CL2.0" if is_old else "-cl-std=CL3.0"
