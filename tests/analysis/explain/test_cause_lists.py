"""No step of "Adding a cause" in CONTRIBUTING.md has been left out."""

import re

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


def blames():
    """Whom each cause blames, by its name."""
    return dict(re.findall(r'"([a-z-]+)",[\s\\]+BLAME_(\w+)',
                           read("analysis/explain/decide/causes.h")))


def test_every_cause_has_a_case():
    labels = {cause for case in all_cases()
              for cause in case.data["cause"].split()}
    assert labels - {"none"} == set(blames())


def test_every_cause_has_a_row_in_the_manual():
    section = read("docs/explain.md").split("\n## Causes\n")[1]
    rows = re.findall(r"^\| `([\w-]+)` \|", section.split("\n## ")[0], re.M)
    assert set(rows) == set(blames())


def test_a_new_cause_is_in_the_news():
    causes, news = set(blames()), read("NEWS")
    assert ESTABLISHED <= causes
    assert [name for name in causes - ESTABLISHED
            if f"`{name}`" not in news] == []


def test_the_causes_that_blame_are_accusations():
    assert ACCUSATIONS == {name for name, blame in blames().items()
                           if blame in ("PROGRAM", "BUILD")}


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
