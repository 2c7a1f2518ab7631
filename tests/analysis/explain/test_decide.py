"""The decision, made from saved facts with no capture and no runtime."""

import copy
import json
import os
import re
from pathlib import Path

import pytest

from explaining import ACCUSATIONS, FOLDER, all_cases, explain_case, miss
from harness import ROOT, run

DECIDER = ROOT / "tests/analysis/explain/decider"
SAVED = Path(__file__).resolve().parent / "facts"
CASES = [case for case in all_cases() if (SAVED / f"{case}.json").exists()]
each_case = pytest.mark.parametrize("case", CASES, ids=str)


def saved_facts(case):
    return json.loads((SAVED / f"{case}.json").read_text())


def decide(folder, *runs):
    """One report for each list of sets of facts."""
    if not DECIDER.exists():
        pytest.skip("the decider is not among the installed test programs")
    (folder / "facts.json").write_text(json.dumps(runs))
    result = run(DECIDER, folder / "facts.json", leaks=True)
    return [json.loads(line) for line in result.stdout.splitlines()]


def accused(report):
    """Whom it blames. Without a cause, its true consequence may be named."""
    causes = {finding["cause"] for finding in report["findings"]}
    return {cause if cause in ("miscompile", "stale-binary") else "program"
            for cause in causes & ACCUSATIONS}


def with_each_fact_changed(sets, change):
    for i, facts in enumerate(sets):
        for j in range(len(facts["facts"])):
            changed = copy.deepcopy(sets)
            change(changed[i]["facts"], j)
            yield changed


def cut_short(facts, index):
    del facts[index:]


def fail_to_measure(facts, index):
    kept = {key: facts[index][key] for key in ("question", "pair", "variant")
            if key in facts[index]}
    facts[index] = {**kept, "answer": "not measured", "reason": "it failed"}


def test_every_file_is_a_case():
    assert {path.stem for path in SAVED.iterdir()} == set(map(str, CASES))


@each_case
def test_saved_facts_give_the_label(tmp_path, case):
    (report,) = decide(tmp_path, saved_facts(case))
    assert report["wanted"] == [], "run `make update-facts`"
    assert miss(case, report) is None, report


@each_case
@pytest.mark.parametrize("change", [cut_short, fail_to_measure])
def test_a_missing_fact_accuses_nobody(tmp_path, case, change):
    sets = saved_facts(case)
    whole, *others = decide(tmp_path, sets,
                            *with_each_fact_changed(sets, change))
    assert others
    for report in others:
        assert accused(report) <= accused(whole), report


def test_a_difference_outlasts_the_end_of_the_time(tmp_path):
    differing = [[{**facts, "facts": facts["facts"][:1]}]
                 for case in CASES for facts in saved_facts(case)
                 if facts["kernel"] and facts["facts"][0]["answer"] == "yes"]
    assert differing
    for report in decide(tmp_path, *differing):
        (finding,) = report["findings"]
        assert finding["cause"] == "unexplained" and finding["unfinished"]


@each_case
@pytest.mark.long
def test_facts_are_current(tmp_path, case):
    """Saving loses nothing that the decision or its wording needs."""
    path = tmp_path / "measured.json"
    live = explain_case(tmp_path, case, "--write-facts", path)
    (again,) = decide(tmp_path, json.loads(path.read_text()))
    for key in "cause", "grade", "line", "verdict":
        assert ([finding.get(key) for finding in again["findings"]][:1] ==
                [finding.get(key) for finding in live["findings"]][:1])
    if os.environ.get("CLDIVERGE_TEST_UPDATE"):
        (SAVED / f"{case}.json").write_text(one_fact_per_line(path))


def one_fact_per_line(path):
    """Also takes this machine's folders out."""
    sets = json.loads(path.read_text())
    text = json.dumps(sets).replace('{"question"', '\n {"question"')
    folders = "|".join(re.escape(f"{each}/") for each in (path.parent, FOLDER))
    return re.sub(folders, "", text).replace(", \n", ",\n") + "\n"
