"""Two runs of programs that were not written for diff."""

import importlib.util
import resource

import pytest

import harness
from diffing import capture, diff
from harness import assert_identical, program, record


def twice(folder, *command, **options):
    return [record(folder / name, *command, **options)
            for name in ("a.db", "b.db")]


@pytest.mark.parametrize("scenario, kind", [
    ("list-unannounced", "coarse"),
    pytest.param("list-unannounced", "fine", marks=pytest.mark.long),
    pytest.param("inside-value", "coarse", marks=pytest.mark.long)])
def test_pointers_in_data_are_no_difference(tmp_path, pocl, scenario, kind):
    files = twice(tmp_path, program("pointers"), scenario, kind, on=pocl)
    assert_identical(diff(*files, status=0))


@pytest.mark.long
@pytest.mark.parametrize("scenario", ["threads", "halves"])
def test_threads_that_run_freely_are_the_same(tmp_path, pocl, scenario):
    files = twice(tmp_path, program("queues"), scenario, on=pocl)
    assert_identical(diff(*files, status=0))


@pytest.mark.long
def test_the_large_error_of_silx_is_found(tmp_path, pocl, intel):
    if not importlib.util.find_spec("silx"):
        pytest.skip("python3-silx is not installed")
    command = (harness.PYTHON, "-W", "ignore",
               harness.TESTS / "apps/tomography.py", tmp_path / "result.npy")
    report = diff(record(tmp_path / "pocl.db", *command, on=pocl),
                  record(tmp_path / "intel.db", *command, on=intel,
                         env=harness.for_python(intel)),
                  status=1)
    large = report["large_error"] or report["first_divergence"]
    assert large["kernel"] == "backproj_cpu_kernel"
    assert large["origin"] in ("born", "amplified")
    assert large["max_of_peak"] > 0.01


@pytest.mark.long
@pytest.mark.unsanitized
def test_contents_are_not_kept_in_memory():
    script = ("new a 1048576; write a 1; loop 60;"
              "run scale 1048576/64 a a 1.01;")
    files = capture(script), capture("build -DROUND;" + script)
    limit = 200 << 20
    assert min(file.stat().st_size for file in files) > limit
    report = harness.cldiverge(
        "diff", *files, "--json", status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA,
                                              (limit, limit))).json
    assert report["summary"]["diverged"] == 60
