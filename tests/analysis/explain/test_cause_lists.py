"""No step of "Adding an experiment" in CONTRIBUTING.md has been left out."""

import re
from fnmatch import fnmatch

from explaining import ACCUSATIONS, FOLDER, all_cases, read_data
from harness import SOURCE

# Scripts rely on these names, and any other must be announced in NEWS.
ESTABLISHED = {
    "missing-sync", "out-of-bounds", "data-race", "uninitialized-memory",
    "stale-binary", "miscompile", "work-group-size", "device-macro",
    "build-flag", "execution-order", "denormals", "contraction",
    "math-accuracy", "unexplained",
}


def read(path):
    return (SOURCE / path).read_text()


def constants():
    return []


def names():
    """The name of each constant that has one."""
    return dict(re.findall(r'\[(CAUSE_\w+)\] = "(.+)"',
                           read("analysis/explain/decide/finding.c")))


def test_every_cause_has_a_name():
    assert set(names()) == set(constants())


def test_every_cause_has_a_case():
    labels = {cause for case in all_cases()
              for cause in case.data["cause"].split()}
    assert labels - {"none"} == set(names().values())


def test_every_cause_has_a_row_in_the_manual():
    section = read("docs/explain.md").split("\n## Causes\n")[1]
    rows = re.findall(r"^\| `([\w-]+)` \|", section.split("\n## ")[0], re.M)
    assert set(rows) == set(names().values())


def test_a_new_cause_is_in_the_news():
    causes, news = set(names().values()), read("NEWS")
    assert ESTABLISHED <= causes
    assert [name for name in causes - ESTABLISHED
            if f"`{name}`" not in news] == []


def test_the_causes_up_to_miscompile_are_accusations():
    order = constants()
    blaming = order[:order.index("CAUSE_MISCOMPILE") + 1]
    assert ACCUSATIONS == set(map(names().get, blaming))


def test_every_experiment_is_in_the_overview():
    folder = SOURCE / "analysis/explain/experiments"
    overview = (folder / "experiments.h").read_text().split("*/")[0]
    listed = re.findall(r"[\w*]+\.c\b", overview)
    assert [path.name for path in folder.glob("*.c")
            if re.search(r"^void try_", path.read_text(), re.M) and
            not any(fnmatch(path.name, glob) for glob in listed)] == []


def test_every_labelled_file_is_a_case():
    labelled = {path.stem for path in FOLDER.glob("*.*")
                if "cause" in read_data(path)}
    assert labelled == {case.name for case in all_cases()}, (
        "a case's name needs an underscore")


def test_the_hit_rate_covers_every_case():
    cases = [case for case in all_cases() if "nvidia" not in case.sides]
    rows = re.findall(r"^\| [^|]+ \| (\d+) \| (\d+) \| \d+ \|$",
                      read("docs/explain.md"), re.M)
    programs, runs = (sum(map(int, column)) for column in zip(*rows))
    assert (programs, runs) == (len({case.name for case in cases}), len(cases))
