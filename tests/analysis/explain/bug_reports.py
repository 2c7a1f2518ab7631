"""The programs in reports/, and how one is recorded and graded.

Each program has the mechanism of a public bug report or fix, and with the
argument `fixed` runs its repaired twin. A folder is a batch that was labelled
before explain first ran on it. The first comments are the label:

    record-on  the runtime on which it is recorded
    record     options for record
    explain    options for explain
    setting    NAME=VALUE, a variable for explain
    against    explain gets two captures, the first from this runtime, or
               with `fixed` from the twin
    truth      what is wrong
    causes     any of these is right as the first finding's; or "none"
    line       any of these is right as its line; empty if none applies
    twin       causes that the twin may rightly get
    source     the report
    missed     why explain misses it; its test fails only on an accusation
"""

import re
import shlex
from pathlib import Path

from harness import (PYTHON, cldiverge, for_python, new_folder, run_recorded,
                     runtime)

FOLDER = Path(__file__).resolve().parent / "reports"
HARMLESS = {"execution-order", "math-accuracy", "contraction"}


def programs(batch="*"):
    return sorted(FOLDER.glob(f"{batch}/*.py"))


def read_label(path):
    keys = "record-on|record|explain|setting|against|causes|line|twin"
    pairs = re.findall(rf"^# ({keys}):(.*)$", path.read_text(), re.M)
    return {key: shlex.split(text) for key, text in pairs}


def all_runtimes():
    """Variables under which explain sees PoCL, Intel CPU and Oclgrind."""
    vendors = new_folder()
    for found in map(runtime, ("pocl", "intel", "oclgrind")):
        (vendors / found.icd.name).write_text(found.icd.read_text())
    return {"OCL_ICD_VENDORS": f"{vendors}/"}


def explain_program(folder, path, is_twin, *options):
    """explain's JSON, or None if it gave no answer."""
    label = read_label(path)
    words = ["fixed"] if is_twin else []

    def record(name, on, words):
        env = {"PYTHONPATH": FOLDER, **for_python(runtime(on))}
        run_recorded(name, PYTHON, path, *words, flags=label.get("record", ()),
                     on=on, env=env, cwd=folder, status=None)
        return name

    (on,) = label["record-on"]
    files = [record("b.db", on, words)]
    if label.get("against") == ["fixed"]:
        files.insert(0, record("a.db", on, ["fixed"]))
    elif label.get("against"):
        files.insert(0, record("a.db", *label["against"], words))
    env = dict(pair.split("=") for pair in label.get("setting", ()))
    result = cldiverge("explain", *files, *label["explain"], *options,
                       "--json", env={**all_runtimes(), **env}, cwd=folder,
                       status=None)
    return result.json if result.stdout else None


def miss(path, report):
    """What explain said in place of the right answer, or None."""
    label = read_label(path)
    if report is None:
        return "no answer"
    first = (report["findings"] or [{"cause": "none"}])[0]
    line = str(first.get("line"))
    if first["cause"] in label["causes"] and line in (label["line"] or [line]):
        return None
    return f"{first['cause']} at line {line}"


def accusations(path, report):
    """The causes that a twin's report should not have."""
    allowed = HARMLESS | set(read_label(path).get("twin", ()))
    findings = report["findings"] if report else []
    return [each["cause"] for each in findings if each["cause"] not in allowed]
