"""Records runs of tests/programs/scripted.c, and compares them."""

import functools

import harness


def _uninit_fill(byte):
    """Variables under which PoCL's new buffers, from malloc, hold `byte`."""
    if not harness.ASAN:
        return {"MALLOC_PERTURB_": 255 - byte}
    return {"ASAN_OPTIONS": f"{harness.ASAN_OPTIONS}:detect_leaks=0:"
            f"malloc_fill_byte={byte}:max_malloc_fill_size=1000000"}


@functools.lru_cache(maxsize=None)
def capture(script, uninit_byte=0x11, flags=()):
    """The capture of a script whose statements end in semicolons."""
    path = harness.new_folder() / "run.db"
    statements = filter(None, map(str.strip, script.split(";")))
    return harness.record(path, harness.program("scripted"), *statements,
                          on="pocl", env=_uninit_fill(uninit_byte),
                          flags=flags)


def diff(*arguments, status):
    return harness.cldiverge("diff", *arguments, "--json", status=status).json


def captures(first, second, flags=()):
    """Uninitialised memory holds another byte in each of the two runs."""
    return capture(first, 0x11, flags), capture(second, 0x22, flags)


def compare(first, second, *options, status):
    return diff(*captures(first, second), *options, status=status)


def text(*arguments, status):
    return harness.cldiverge("diff", *arguments, status=status).stdout


def column(report, key):
    return [launch.get(key) for launch in report["launches"]]
