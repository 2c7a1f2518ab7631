"""What the tests of `audit` share."""

from harness import CLDIVERGE, cldiverge, preload, program, run

SOURCE = """\
#ifndef FACTOR
#define FACTOR 3
#endif
kernel void scale(global uint *a) { a[get_global_id(0)] *= FACTOR; }
"""
PROFILING, OUT_OF_ORDER = 2, 1


def audit(*arguments, status=1, **options):
    return cldiverge("audit", *arguments, "--json", status=status,
                     **options).json


def changes(report, key="injected"):
    """Of the only build, as (flag, level)."""
    build, = report["builds"]
    return [(change["flag"], change["level"]) for change in build[key]]


def unobserved(report):
    return [name for name, level in report["levels"].items()
            if not level["observed"]]


def application(folder, options="", source=SOURCE, kernel="scale"):
    path = folder / "kernel.cl"
    path.write_text(source)
    return program("launcher"), f"={options}", path, kernel


def recorder(capture):
    return CLDIVERGE, "record", "-o", capture, "--"


def launcher(variable, library, keeps=True):
    """A tool's launcher, which puts its library first in a variable."""
    path = program(library)
    value = preload(path) if variable == "LD_PRELOAD" else path
    rest = f"${{{variable}:+:${variable}}}" if keeps else ""
    return "sh", "-c", f'{variable}="{value}{rest}" exec "$@"', "sh"


def preloading(keeps=True):
    return launcher("LD_PRELOAD", "libmeddling_preload.so", keeps)


def layering(keeps=True):
    return launcher("OPENCL_LAYERS", "libmeddling_layer.so", keeps)


def record_under(capture, tool, command, inside=True, **options):
    """Records with the tool's launcher on one side of `record`."""
    record = recorder(capture)
    run(*((*record, *tool) if inside else (*tool, *record)), *command,
        **options)
    return capture
