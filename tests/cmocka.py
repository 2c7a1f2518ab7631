"""Presents each case of a cmocka program to pytest as one test."""

import functools
import re

import pytest

import harness

CASE = re.compile(r"\bcmocka_unit_test\w*\(\s*(\w+)")
OUTCOME = re.compile(r"^\[ +(OK|FAILED|SKIPPED) +\] (\w+)$", re.MULTILINE)


class Program(pytest.File):
    def collect(self):
        names = list(dict.fromkeys(CASE.findall(self.path.read_text())))
        assert names, f"{self.path} lists no cmocka_unit_test()"
        for name in names:
            yield Case.from_parent(self, name=name, last=name == names[-1])

    @functools.cached_property
    def result(self):
        """The program runs once, in an empty folder."""
        binary = harness.ROOT / self.path.relative_to(
            harness.SOURCE).with_suffix("")
        if not (harness.ROOT / "Makefile").exists():
            pytest.skip("an installed prefix has no unit tests")
        folder = harness.scratch / self.path.stem
        folder.mkdir()
        return harness.run(binary, cwd=folder, status=None, leaks=True)


class Case(pytest.Item):
    def __init__(self, *, last, **arguments):
        super().__init__(**arguments)
        self.last = last

    def runtest(self):
        result = self.parent.result
        outcomes = {name: outcome
                    for outcome, name in OUTCOME.findall(result.stdout)}
        outcome = outcomes.get(self.name)
        # A failure that no case owns, as in a teardown, goes to the last.
        unowned = result.status and "FAILED" not in outcomes.values()
        if outcome not in ("OK", "SKIPPED") or (self.last and unowned):
            pytest.fail(str(result), pytrace=False)
        if outcome == "SKIPPED":
            pytest.skip(f"{self.name} called skip()")

    def reportinfo(self):
        return self.path, 0, self.name
