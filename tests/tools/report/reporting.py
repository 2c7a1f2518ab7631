"""Makes reports of small runs whose errors are known, and takes them apart."""

import base64
import functools
import html.parser
import json

import numpy as np

import craft
import harness
from harness import new_folder

ON = {"on": "oclgrind"}
WIDTH, HEIGHT = 24, 16
MARKUP = ("</script><script>window.pwned=1</script><!--<script>"
          "<img src=x onerror='window.pwned=1'>@ROWS@&amp;\"'\u202e")
SOURCE = """#ifndef FAULT
#define FAULT 0
#endif
kernel void plain(global float *a) { a[get_global_id(0)] += 1; }
kernel void plane(global float *out, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    float value = 1 + x + 100 * y;
    if (x == 5 && y == 3) value += FAULT * 0.5f;
    if (x == 20 && y == 9) value += FAULT * 300;
    if (x == 1 && y == 14 && FAULT) value = NAN;
    if (x < width && y < height) out[y * width + x] = value;
}
kernel void line(global int *a)
{ int i = get_global_id(0); a[i] += i % 1000 == 7 ? FAULT * i : 0; }
"""
STEPS = (f"zeros:{WIDTH * HEIGHT} count:2048 run:plain:16:auto:b0 "
         f"run:plane:32x16:auto:b0,i{WIDTH},i{HEIGHT} "
         "run:line:2048:auto:b1 read:0")
FAULTY = ("--add-flags", "-DFAULT=1")


@functools.lru_cache(maxsize=None)
def capture(flags="", steps=STEPS, source=SOURCE, record_flags=(),
            on=ON["on"]):
    folder = new_folder()
    (folder / "k.cl").write_text(source)
    return harness.record(folder / "run.db", harness.program("steps"),
                          folder / "k.cl", flags, *steps.split(),
                          flags=record_flags, on=on)


def with_texts(original, text, log=None, source=None):
    """A copy in which every text that a page shows holds `text`."""
    path = new_folder() / "<b>&run.db"
    code = (source or f"{SOURCE}// {text}\n").encode()
    with craft.editing(path, original=original) as db:
        db.execute("UPDATE kernel SET name = name || ?", [text[:1000]])
        db.execute("UPDATE device SET name = ?", [text[:1000]])
        db.execute("UPDATE run SET command_line = ?", [text])
        db.execute("UPDATE build SET log = ?, requested = requested || ?,"
                   " code = ?",
                   [log or text, f" -DX={text}", craft.put_file(db, code)])
    return path


class Page(html.parser.HTMLParser):
    """A report as a parser of HTML sees it."""

    def __init__(self, path, result):
        super().__init__()
        self.path, self.result = path, result
        # Each is [tag, attributes, text].
        self.elements = []
        self.is_open = False
        self.feed(path.read_text())
        self.data, self.rows = (json.loads(text) for text in
                                self.texts("script")[:2])

    def handle_starttag(self, tag, attributes):
        self.elements.append([tag, dict(attributes), ""])
        self.is_open = True

    def handle_endtag(self, tag):
        self.is_open = False

    def handle_data(self, data):
        if self.is_open:
            self.elements[-1][2] += data

    def texts(self, wanted):
        return [text for tag, _, text in self.elements if tag == wanted]

    def details(self, launch):
        found, = (each for each in self.data["details"]
                  if each["launch"] == launch)
        return found


def report(*arguments, status=1, **options):
    """Two captures are only compared; test_two_runs.py has their findings."""
    path = new_folder() / "page.html"
    if arguments[1:] and str(arguments[1]).endswith(".db"):
        arguments += ("--no-explain",)
    result = harness.cldiverge("report", *arguments, "-o", path,
                               status=status, **{**ON, **options})
    return Page(path, result)


def grid(heatmap, key="errors"):
    """The bytes of a heatmap, by row, column and channel."""
    data = base64.b64decode(heatmap[key] + "==")
    shape = heatmap["rows"], heatmap["columns"], -1
    return np.frombuffer(data, np.uint8).reshape(shape)


def wrong_cells(heatmap):
    """As (x, y)."""
    return {(x, y) for y, x, _ in np.argwhere(grid(heatmap))}


@functools.lru_cache(maxsize=None)
def replayed():
    return report(capture(), *FAULTY, "--no-explain", "--json")


@functools.lru_cache(maxsize=None)
def explained():
    return report(capture(), *FAULTY, "--budget", 600)


@functools.lru_cache(maxsize=None)
def racy():
    return harness.record_scenario(new_folder(), "races", "racy",
                                   "launch_read", on="pocl")


@functools.lru_cache(maxsize=None)
def with_and_without_error():
    """Two runs; the driver refused one more launch in the second."""
    return [harness.record_scenario(new_folder(), "errors", name, **ON)
            for name in ("none", "large-group")]


@functools.lru_cache(maxsize=None)
def hostile():
    return report(with_texts(capture(), MARKUP),
                  with_texts(capture("-DFAULT=1"), MARKUP))


@functools.lru_cache(maxsize=None)
def long_run(launches):
    """The diff of two runs whose last nine tenths drift apart."""
    source = f"""kernel void k(global float *a) {{
        a[0] += 1;
        a[1] += a[0] > {launches // 10} ? DRIFT * a[0] : 0; a[2] = 1e12f; }}"""
    runs = []
    for drift in "1.0f", "1.01f":
        folder = new_folder()
        (folder / "data").write_bytes(bytes(64))
        runs.append(harness.record(
            folder / "run.db", harness.program("any_kernel"), source,
            f"-DDRIFT={drift}", 1, launches, folder / "data", timeout=900))
    return report(*runs, timeout=900)
