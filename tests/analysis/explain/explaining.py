"""The labelled programs in cases/, and how one is recorded and judged.

A case is a kernel that tests/programs/steps.c runs, or a pyopencl application
with its kernels in one string. Its first comments are its data:

    cause     what explain must name, and nothing else; or "none"
    steps     of a kernel, for steps.c
    build     a kernel's flags
    before    flags and steps of a run that is not recorded
    against   an argument for a second, reference run of an application
    options   for explain; {source} is the case's file, and {folder} the
              application's directory
    setting   NAME=VALUE, a variable for explain
    sides     runtimes, as RECORDED or RECORDED>OTHER
    flags     what the finding's flags must be; | separates choices
    verified  the remedy must have been verified
    says      words that the finding's summary (its key `verdict`) must have
    missed    why explain may miss it; its test fails only on an accusation
    place     FILE:LINE, for a line in a header

A line that ends in "// <-" is a right one to name.
"""

import importlib.util
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness import PYTHON, cldiverge, program, record, run, runtime

FOLDER = Path(__file__).resolve().parent / "cases"
DEFAULTS = {"steps": "empty:256 floats:256 run:k:256:64:b0,b1 read:0",
            "sides": "pocl oclgrind intel", "build": "", "options": "",
            "setting": ""}
# So that a busy machine changes no finding. The cases keep the default budget.
AMPLE = ("--budget", 600)
# The causes that blame the program or a compiler.
ACCUSATIONS = {"non-finite", "undefined-operation",
               "uninitialized-memory", "out-of-bounds", "data-race",
               "missing-sync", "stale-binary", "miscompile",
               "layout-mismatch", "unwritten-output", "failed-call"}


@dataclass(frozen=True)
class Case:
    name: str
    sides: str

    def __str__(self):
        return f"{self.name}-{self.sides.replace('>', '-')}"

    @property
    def path(self):
        return next(FOLDER.glob(f"{self.name}.*"))

    @property
    def data(self):
        return read_data(self.path)

    @property
    def places(self):
        if "place" in self.data:
            file, line = self.data["place"].split(":")
            return {(str(FOLDER / file), int(line))}
        source = self.path.read_text().split('"""\\\n')[-1]
        lines = source.splitlines()
        return {(None, number) for number, line in enumerate(lines, 1)
                if line.endswith("// <-")}


def read_data(path):
    pairs = re.findall(r"^(?://|#) ([a-z]+): (.*)$", path.read_text(),
                       re.MULTILINE)
    return {**DEFAULTS, **dict(pairs)}


def all_cases():
    return [Case(path.stem, sides) for path in sorted(FOLDER.glob("*_*.*"))
            for sides in read_data(path)["sides"].split()]


def record_source(folder, source, steps, build="", on=None, **options):
    return record(folder / "run.db", program("steps"), source, build,
                  *steps.split(), on=on, cwd=folder, **options)


def record_case(folder, case, *arguments, name="run.db", **options):
    data, on = case.data, case.sides.split(">")[0]
    if case.path.suffix == ".py":
        if not importlib.util.find_spec("pyopencl"):
            pytest.skip("python3-pyopencl is not installed")
        return record(folder / name, PYTHON, case.path, *arguments, on=on,
                      env={"PYOPENCL_NO_CACHE": 1}, cwd=folder, **options)
    if "before" in data:
        run(program("steps"), case.path, *data["before"].split(), on=on,
            cwd=folder)
    build = data["build"] + (f" -I {FOLDER}" if "place" in data else "")
    return record_source(folder, case.path, data["steps"], build, on,
                         **options)


def explain(capture, *arguments, status=1, **options):
    return cldiverge("explain", capture, *AMPLE, *arguments, "--json",
                     status=status, **options).json


def explain_case(folder, case, *more):
    on, *other = map(runtime, case.sides.split(">"))
    options = shlex.split(case.data["options"].format(source=case.path,
                                                      folder=folder))
    options += more
    if other:
        options += ["--icd", other[0].icd]
    env = dict(pair.split("=") for pair in case.data["setting"].split())
    captures = [record_case(folder, case)]
    if "against" in case.data:
        captures.insert(0, record_case(folder, case, case.data["against"],
                                       name="reference.db"))
    return cldiverge("explain", *captures, *options, "--json", on=on, env=env,
                     status=None).json


def wrong_causes(expected, found):
    if found - expected & ACCUSATIONS:
        return "false accusation"
    if found < expected:
        return "not found"
    return "wrong cause" if found != expected else None


def miss(case, report):
    """What is wrong with the report, as "KIND: DETAIL", or None."""
    data, findings = case.data, report["findings"]
    causes = [finding["cause"] for finding in findings]
    kind = wrong_causes(set(data["cause"].split()) - {"none"}, set(causes))
    if kind:
        return f"{kind}: {causes}"
    if not findings:
        return None if report["complete"] else "incomplete: no finding"
    for finding in (findings[causes.index(cause)] for cause in set(causes)):
        place = finding.get("place", {}).get("file"), finding.get("line")
        if case.places and place not in case.places:
            return f"wrong line: {place[1]}"
    first = findings[0]
    if data.get("says", "") not in first["verdict"]:
        return f"wrong cause: {first['verdict']}"
    flags = " ".join(first.get("flags", ()))
    if "flags" in data and flags not in data["flags"].split("|"):
        return f"wrong remedy: flags {flags}"
    if "verified" in data and not first.get("remedy", {}).get("verified"):
        return "wrong remedy: not verified"
    return None if first["evidence"] else "incomplete: no evidence"
