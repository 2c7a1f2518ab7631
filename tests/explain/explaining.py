"""The cases of tests/explain/cases, and how one is recorded and judged.

A case is a kernel whose first comments are its data:

    cause     what explain must name first, or "none"
    steps     for tests/programs/steps.c
    build     the application's flags
    before    flags and steps of a run that is not recorded
    options   for explain; {source} is the case's file
    sides     runtimes, as RECORDED or RECORDED>OTHER
    flags     what the finding's flags must be; | separates choices
    verified  the remedy must have been verified
    place     FILE:LINE, for a line in a header

A line that ends in "// <-" is a right one to name.
"""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from harness import cldiverge, program, record, run, runtime

FOLDER = Path(__file__).resolve().parent / "cases"
DEFAULTS = {"steps": "empty:256 floats:256 run:k:256:64:b0,b1 read:0",
            "sides": "pocl oclgrind intel", "build": "", "options": ""}
# So that a busy machine changes no verdict.
AMPLE = ("--budget", 600)


@dataclass(frozen=True)
class Case:
    name: str
    sides: str

    def __str__(self):
        return f"{self.name}-{self.sides.replace('>', '-')}"

    @property
    def path(self):
        return FOLDER / f"{self.name}.cl"

    @property
    def data(self):
        return read_data(self.path)

    @property
    def places(self):
        if "place" in self.data:
            file, line = self.data["place"].split(":")
            return {(str(FOLDER / file), int(line))}
        lines = self.path.read_text().splitlines()
        return {(None, number) for number, line in enumerate(lines, 1)
                if line.endswith("// <-")}


def read_data(path):
    pairs = re.findall(r"^// ([a-z]+): (.*)$", path.read_text(), re.MULTILINE)
    return {**DEFAULTS, **dict(pairs)}


def all_cases():
    return [Case(path.stem, sides) for path in sorted(FOLDER.glob("*.cl"))
            for sides in read_data(path)["sides"].split()]


def record_source(folder, source, steps, build="", on=None, **options):
    return record(folder / "run.db", program("steps"), source, build,
                  *steps.split(), on=on, cwd=folder, **options)


def record_case(folder, case, **options):
    data, on = case.data, case.sides.split(">")[0]
    if "before" in data:
        run(program("steps"), case.path, *data["before"].split(), on=on,
            cwd=folder)
    build = data["build"] + (f" -I {FOLDER}" if "place" in data else "")
    return record_source(folder, case.path, data["steps"], build, on,
                         **options)


def explain(capture, *arguments, status=1, **options):
    return cldiverge("explain", capture, *AMPLE, *arguments, "--json",
                     status=status, **options).json


def explain_case(folder, case):
    on, *other = map(runtime, case.sides.split(">"))
    options = shlex.split(case.data["options"].format(source=case.path))
    if other:
        options += ["--icd", other[0].icd]
    return explain(record_case(folder, case), *options, on=on, status=None)


def miss(case, report):
    """What is wrong with the report, or None."""
    data, findings = case.data, report["findings"]
    causes = [finding["cause"] for finding in findings]
    if data["cause"] == "none":
        return (f"found {causes}" if causes else
                None if report["complete"] else "incomplete")
    if set(causes) != {data["cause"]}:
        return f"found {causes}"
    first = findings[0]
    place = first.get("place", {}).get("file"), first.get("line")
    if case.places and place not in case.places:
        return f"line {place[1]}"
    flags = " ".join(first.get("flags", ()))
    if "flags" in data and flags not in data["flags"].split("|"):
        return f"flags {flags}"
    if "verified" in data and not first.get("remedy", {}).get("verified"):
        return "no verified remedy"
    return None if first["evidence"] else "no evidence"
