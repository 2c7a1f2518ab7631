"""The same flags in another order, as each command sees them."""

import pytest

from auditing import application, audit, layering, record_under
from harness import cldiverge, record

ON = {"on": "oclgrind"}
SOURCE = """#include "factor.h"
kernel void scale(global uint *a) { a[get_global_id(0)] *= FACTOR + STEP; }
"""


def record_with(folder, name, flags):
    for factor in "23":
        (folder / factor).mkdir(exist_ok=True)
        (folder / factor / "factor.h").write_text(f"#define FACTOR {factor}\n")
    return record(folder / name, *application(folder, flags, SOURCE),
                  cwd=folder, **ON)


@pytest.mark.parametrize("common, rivals", [
    ("-I 2", ["-DSTEP=1", "-DSTEP=5"]), ("-DSTEP=1", ["-I 2", "-I 3"])])
def test_rivals_in_another_order(tmp_path, common, rivals):
    flags, swapped = (" ".join([common, *order])
                      for order in (rivals, rivals[::-1]))
    first = record_with(tmp_path, "first.db", flags)
    second = record_with(tmp_path, "second.db", swapped)

    added = audit(first, second)["builds"][0]["baseline"]["added"]
    assert [change["flag"] for change in added if change["moved"]] == rivals
    text = cldiverge("diff", first, second, status=1).stdout
    assert " ".join(rivals) in text and " ".join(rivals[::-1]) in text
    finding, = cldiverge("explain", first, "--flags", swapped, "--json",
                         status=1, cwd=tmp_path, **ON).json["findings"]
    assert finding["cause"] == "build-flag"
    assert finding["remedy"]["verified"]
    assert any("order of flags" in line for line in finding["evidence"])


def test_an_order_that_cannot_matter_is_no_difference(tmp_path):
    audit(record_with(tmp_path, "first.db", "-I 2 -DSTEP=1 -DX -w"),
          record_with(tmp_path, "second.db", "-w -DX -DSTEP=1 -I 2"), status=0)


def test_a_layer_that_reorders(tmp_path):
    capture = record_under(
        tmp_path / "run.db", layering(),
        application(tmp_path, "-DFACTOR=4 -DFACTOR=5"),
        env={"LAYER_CUT": "-DFACTOR=4", "LAYER_ADD": "-DFACTOR=4"}, **ON)
    assert "moved -DFACTOR=4" in cldiverge("audit", capture, status=1).stdout
    cldiverge("replay", capture, "--without-injected", status=1, **ON)
