"""Runs a kernel `k` on NumPy arrays, through tests/programs/any_kernel.c."""

import numpy as np

from harness import program, record, run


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
    """An argument is an array, a NumPy scalar, "local:SIZE" or "null".

    `items` may be "ITEMS/GROUP". `settings` go to harness.run().
    """
    return record(folder / "run.db", *_command(
        folder, source, arguments, options, items, launches), **settings)


def run_kernel(folder, source, *arguments, options=""):
    """Returns what the first argument holds after a run without cldiverge."""
    run(*_command(folder, source, arguments, options, None, 1))
    return np.fromfile(folder / "argument0.out", arguments[0].dtype)
