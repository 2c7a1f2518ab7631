"""Checks the rules of the tree that no compiler does.

Run from the top folder. docs/architecture.md describes the modules.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

LIB = ("lib/base", "lib/store", "lib/driver", "lib/util", "lib/program",
       "lib/clc", "lib/compare")
# A module may include those before it, unless LIMITS narrows that.
MODULES = (*LIB, "replay/runner", "replay/sequence", "replay/export",
           "analysis/order", "analysis/nonfinite", "analysis/diff",
           "analysis/audit", "analysis/instrument", "analysis/explain",
           "tools", "shim")
LIMITS = {
    "lib/util": ("lib/base",),
    "analysis/order": LIB,
    "analysis/nonfinite": LIB,
    "analysis/diff": (*LIB, "analysis/order"),
    "analysis/audit": (*LIB, "replay/runner"),
    "analysis/instrument": (*LIB, "replay/runner"),
    "shim": ("lib/base", "lib/store", "lib/driver"),
}
# What the parts of explain may not include: the decision must stay pure.
EXPLAIN = "analysis/explain/"
IMPURE = (EXPLAIN + "observe", EXPLAIN + "schedule", "replay/runner",
          "lib/base/clock.h")
BANNED = {
    EXPLAIN + "facts": (*IMPURE, EXPLAIN + "decide"),
    EXPLAIN + "decide": IMPURE,
    EXPLAIN + "observe": (EXPLAIN + "decide", EXPLAIN + "schedule"),
}
SOURCE_FOLDERS = sorted({module.split("/")[0] for module in MODULES})

INCLUDE = re.compile(r'^#include "(.*/.*)"', re.MULTILINE)
TAG = re.compile(r"\b(?:struct|union|enum) (\w+) \{")


def files(folders: list[str], pattern: str) -> list[Path]:
    return sorted(path for folder in folders
                  for path in Path(folder).rglob(pattern))


def module_of(path: Path) -> str | None:
    return next((name for name in MODULES if path.is_relative_to(name)), None)


def wrong_includes() -> Iterator[str]:
    for path in files(SOURCE_FOLDERS, "*.[ch]"):
        module = module_of(path)
        if not module:
            yield f"{path}: is in no module of {sys.argv[0]}"
            continue
        allowed = LIMITS.get(module, MODULES[:MODULES.index(module)])
        for header in INCLUDE.findall(path.read_text()):
            owner = module_of(Path(header))
            for part, banned in BANNED.items():
                if path.is_relative_to(part) and header.startswith(banned):
                    yield f"{path}: {part} may not include {header}"
            if owner == module:
                continue
            if owner not in allowed:
                yield f"{path}: {module} may not include {header}"
            elif header.endswith("_private.h"):
                yield f"{path}: {header} is private to {owner}"


def repeated_tags() -> Iterator[str]:
    """Two headers that define one tag cannot be included together."""
    headers = defaultdict(list)
    for path in files([*SOURCE_FOLDERS, "docs", "tests"], "*.h"):
        for tag in TAG.findall(path.read_text()):
            headers[tag].append(str(path))
    for tag, paths in headers.items():
        if len(paths) > 1:
            yield f"the tag {tag} is defined in {' and '.join(paths)}"


if __name__ == "__main__":
    sys.exit("\n".join([*wrong_includes(), *repeated_tags()]) or None)
