"""Measures what recording and replaying cost, for five shapes of application.

Every way of running a shape takes its turn in each round, and the medians are
printed as Markdown tables. The first OpenCL device is used. See
docs/performance.md.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

SHAPES = ["tiny", "stream", "table", "sparse", "nbody"]
WAYS = ["look", "full", "light", "unselected", "replay", "peer"]
MIB = 1 << 20


def timed(*command, env=None, cwd=None, status=0):
    start = time.perf_counter()
    done = subprocess.run([str(word) for word in command], text=True, cwd=cwd,
                          env={**os.environ, **(env or {})},
                          capture_output=True)
    seconds = time.perf_counter() - start
    if done.returncode != status:
        raise SystemExit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return seconds, done.stdout


def application(*command, **options):
    seconds, out = timed(*command, **options)
    line, = (line for line in out.splitlines() if line.startswith("{"))
    return {**json.loads(line), "seconds": seconds}


def size_of(folder):
    return sum(path.stat().st_size for path in folder.rglob("*")
               if path.is_file())


def plain_write(path, size):
    """Seconds to hand so many bytes to the file system."""
    block = os.urandom(MIB)
    start = time.perf_counter()
    with open(path, "wb", buffering=0) as file:
        for _ in range(size // MIB):
            file.write(block)
    seconds = time.perf_counter() - start
    path.unlink()
    return seconds


class Shape:
    def __init__(self, name, options):
        self.name = name
        self.options = options
        self.command = [options.workloads, name, options.times]
        self.samples = {}

    def record(self, folder, *flags):
        sample = application(self.options.cldiverge, "record", "-o",
                             folder / "run.db", *flags, "--", *self.command)
        return {**sample, "mib": size_of(folder) / MIB}

    def full(self, folder):
        sample = self.record(folder)
        if "replay" in self.options.ways:
            sample["replay"], _ = timed(self.options.cldiverge, "replay",
                                        folder / "run.db")
        (folder / "run.db").unlink()
        sample["write"] = plain_write(folder / "plain",
                                      int(sample["mib"] * MIB))
        return sample

    def unselected(self, folder):
        """Each launch's name is looked at, and `record` finds no match."""
        bare = application(*self.command, "held")
        sample = application(self.options.cldiverge, "record", "-o",
                             folder / "run.db", "--kernel", "none", "--",
                             *self.command, "held", status=2)
        return {**sample, "added_us": sample["queue_us"] - bare["queue_us"]}

    def peer(self, folder):
        sample = application(
            self.options.peer, *self.command, cwd=folder,
            env={"CLI_CaptureReplay": "1", "CLI_DumpDir": str(folder)})
        return {**sample, "mib": size_of(folder) / MIB}

    def run_round(self):
        ways = {
            "bare": lambda _: application(*self.command),
            "look": lambda _: application(*self.command, "look"),
            "full": self.full,
            "light": lambda folder: self.record(folder, "--light"),
            "unselected": self.unselected,
            "peer": self.peer,
        }
        for way in filter(["bare", *self.options.ways].__contains__, ways):
            folder = Path(tempfile.mkdtemp(dir=self.options.folder)).resolve()
            try:
                sample = ways[way](folder)
            finally:
                shutil.rmtree(folder)
            self.samples.setdefault(way, []).append(sample)
            if sample["checksum"] != self.samples["bare"][0]["checksum"]:
                raise SystemExit(f"{self.name}: {way} changed the result")

    def median(self, way, key="seconds"):
        return statistics.median(each[key] for each in self.samples[way])

    def added(self, way, key="seconds"):
        return self.median(way, key) - self.median("bare", key)

    def memory(self, way):
        """The application's own peak may hide the shim's."""
        return max(self.added(way, "peak_mib"), self.added(way, "end_mib"))

    def ratio(self, way, key="seconds"):
        return self.median(way, key) / self.median("bare", key)


# For each table, its columns: a title, a format and the figure.
TABLES = [[
    ("Bare, s", ".2f", lambda s: s.median("bare")),
    ("Added, s", ".2f", lambda s: s.added("full")),
    ("Limit: look, s", ".2f", lambda s: s.added("look")),
    ("Limit: write, s", ".2f", lambda s: s.median("full", "write")),
    ("Peer adds, s", ".2f", lambda s: s.added("peer")),
    ("Times less", ".1f", lambda s: s.added("peer") / s.added("full")),
    ("MiB", ",.0f", lambda s: s.median("full", "mib")),
    ("Peer, MiB", ",.0f", lambda s: s.median("peer", "mib")),
    ("Added memory, MiB", ".0f", lambda s: s.memory("full")),
    ("Replay / record", ".2f",
     lambda s: s.median("full", "replay") / s.median("full")),
], [
    ("Bare, µs a launch", ",.1f", lambda s: s.median("bare", "launch_us")),
    ("Full, µs", ",.1f", lambda s: s.median("full", "launch_us")),
    ("Light, µs", ",.1f", lambda s: s.median("light", "launch_us")),
    ("Light / bare", ".2f", lambda s: s.ratio("light", "launch_us")),
    ("Light adds, s", ".2f", lambda s: s.added("light")),
    ("Light, MiB", ",.0f", lambda s: s.median("light", "mib")),
    ("Added memory, MiB", ".0f", lambda s: s.memory("light")),
    ("Unselected adds, µs", ".1f",
     lambda s: s.median("unselected", "added_us")),
]]


def print_table(shapes, columns):
    table = [["Shape", *(shape.name for shape in shapes)]]
    for title, style, figure in columns:
        try:
            table.append([title, *(format(figure(s), style) for s in shapes)])
        except KeyError:
            continue
    head, *rows = zip(*table)
    for row in head, ["---"] * len(head), *rows:
        print("|", " | ".join(row), "|")
    print(flush=True)


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cldiverge", type=Path)
    parser.add_argument("workloads", type=Path)
    parser.add_argument("--peer", metavar="CLILOADER", type=Path,
                        help="the launcher of Intel's Intercept Layer")
    parser.add_argument("--times", default="1",
                        help="multiplies the number of launches")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    parser.add_argument("--folder", default=".", help="where captures go")
    options = parser.parse_args()
    options.cldiverge = options.cldiverge.resolve()
    options.workloads = options.workloads.resolve()
    if options.peer:
        options.peer = options.peer.resolve()
    else:
        options.ways = [way for way in options.ways if way != "peer"]
    return options


def main():
    options = parse_options()
    shapes = [Shape(name, options) for name in options.shapes]
    for shape in shapes:
        # So that no round pays for filling the driver's cache of kernels.
        with tempfile.TemporaryDirectory(dir=options.folder) as folder:
            device = application(
                options.cldiverge, "record", "-o", f"{folder}/run.db", "--",
                options.workloads, shape.name, 0.1)["device"]
        for _ in range(options.rounds):
            shape.run_round()
    print(f"{device}; {options.times} times the launches; "
          f"medians of {options.rounds}\n")
    for columns in TABLES:
        print_table(shapes, columns)


if __name__ == "__main__":
    main()
