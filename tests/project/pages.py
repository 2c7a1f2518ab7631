"""Reads the terminal sessions of a page of the manual, and updates them.

    ```console intel         a runtime that the block needs besides PoCL
    $ cldiverge replay run.db --device intel
    run.db: ... launches     three dots stand for any text,
    ...                      and alone for any number of lines
    [exit 1]                 unless the status is 0
    ```
"""

import difflib
import re
from dataclasses import dataclass, field

DOTS = "..."
BLOCK = re.compile(r"^```console ?(\w*)\n(.*?)^```$", re.M | re.S)
STEP = re.compile(r"^\$ (.*)\n((?:(?!\$ |\[exit ).*\n)*)(?:\[exit (\d+)]\n)?",
                  re.M)


@dataclass(frozen=True)
class Step:
    runtime: str
    command: str
    shown: str
    status: int
    # Where `shown` starts in the page.
    offset: int = field(compare=False)


def steps_of(text):
    return [Step(block[1] or "pocl", step[1], step[2], int(step[3] or 0),
                 block.start(2) + step.start(2))
            for block in BLOCK.finditer(text)
            for step in STEP.finditer(block[2])]


def _pattern(line):
    if line == DOTS:
        return r"(?:.*\n)*?"
    return ".*".join(map(re.escape, line.split(DOTS))) + r"\n"


def matches(shown, printed):
    pattern = "".join(map(_pattern, shown.splitlines()))
    return bool(re.fullmatch(pattern, printed))


def updated(shown, printed):
    """What to show of `printed`, leaving out what `shown` leaves out."""
    if matches(shown, printed):
        return shown
    old = shown.splitlines()
    new = [next((kept for kept in old
                 if kept != DOTS and matches(kept, f"{line}\n")), line)
           for line in printed.splitlines()]
    lines = []
    for _, a, a_end, b, b_end in difflib.SequenceMatcher(
            None, old, new).get_opcodes():
        lines += _abridged(old[a:a_end], new[b:b_end])
    return "".join(f"{line}\n" for line in lines)


def _abridged(old, new):
    """As many lines of `new` as `old` has before and after its dots."""
    if DOTS not in old:
        return new
    head, tail = old.index(DOTS), old[::-1].index(DOTS)
    if head + tail >= len(new):
        return new
    return [*new[:head], DOTS, *new[len(new) - tail:]]


def update(path, outputs):
    """`outputs` has what each of some of the page's steps printed."""
    text = path.read_text()
    for step in reversed(steps_of(text)):
        if step in outputs:
            text = (text[:step.offset] + updated(step.shown, outputs[step])
                    + text[step.offset + len(step.shown):])
    path.write_text(text)
