"""Real libraries and applications, recorded unchanged and replayed."""

import glob
import importlib.util
from pathlib import Path

import numpy as np
import pytest

import harness
from harness import PYTHON
from posing import LIGHT, plain_replay, posing
from recording import Capture, only_on, record_unnoticed

pytestmark = pytest.mark.unsanitized

APPS = harness.TESTS / "apps"
SLOW = {"timeout": 600}

each_library = pytest.mark.parametrize("name, module, package", [
    ("arrays.py", "pyopencl", "python3-pyopencl"),
    ("vision.py", "cv2", "python3-opencv"),
], ids=["pyopencl", "opencv"])


def need(present, package):
    if not present:
        pytest.skip(f"{package} is not installed")


def script(name, module, package):
    need(importlib.util.find_spec(module), package)
    return PYTHON, "-W", "ignore", APPS / name


def compiled(folder, compiler, name, *libraries):
    harness.run(harness.need_command(compiler), "-w", APPS / name, *libraries,
                "-lOpenCL", cwd=folder, env={"LD_PRELOAD": None})
    return folder / "a.out"


def check(folder, *command, at_least, **options):
    capture = record_unnoticed(folder / "run.db", *command, **SLOW,
                               **options)
    assert capture.complete()
    assert len(capture.launches()) >= at_least
    capture.assert_replays(len(capture.launches()))
    return capture


def forms(capture):
    return set(capture.column("SELECT form FROM build"))


@pytest.mark.long
def test_clblast(tmp_path):
    need(Path("/usr/include/clblast_c.h").exists(), "libclblast-dev")
    check(tmp_path, compiled(tmp_path, "cc", "blas.c", "-lclblast"),
          at_least=5)


@pytest.mark.long
def test_boost_compute(tmp_path):
    need(Path("/usr/include/boost/compute").exists(), "libboost-dev")
    check(tmp_path, compiled(tmp_path, "c++", "particles.cpp"), at_least=2)


@each_library
def test_a_library_that_caches_binaries(tmp_path, name, module, package):
    command = script(name, module, package)
    env = {"OPENCV_OPENCL_DEVICE": ":ALL:",
           "OPENCV_OPENCL_CACHE_DIR": tmp_path}

    cold = harness.run_recorded(tmp_path / "cold.db", *command, env=env,
                                **SLOW)
    assert "cache" in cold.stderr

    # The bare run that check() starts with fills the cache.
    warm = check(tmp_path, *command, at_least=4, env=env)
    assert warm.result.stdout == cold.stdout
    assert warm.outputs() and forms(warm) == {"source"}

    kept = Capture(harness.record(
        tmp_path / "kept.db", *command, **SLOW,
        env={**env, "CLDIVERGE_KEEP_CACHES": 1}))
    assert "binary" in forms(kept)
    kept.assert_replays(len(warm.launches()))


@pytest.mark.long
@each_library
def test_a_light_recording_on_a_gpu(tmp_path, name, module, package):
    env = {**posing(tmp_path / "counts"),
           "OPENCV_OPENCL_DEVICE": ":ALL:"}
    capture = record_unnoticed(tmp_path / "run.db",
                               *script(name, module, package), flags=LIGHT,
                               env=env, **SLOW)
    plain_replay(capture)


@pytest.fixture(scope="module")
def silx(tmp_path_factory):
    folder = tmp_path_factory.mktemp("silx")
    command = script("tomography.py", "silx", "python3-silx")
    return record_unnoticed(folder / "run.db", *command, folder / "result.npy",
                            runtime="pocl", **SLOW)


def test_silx(silx):
    assert "backproj_cpu_kernel" in silx.column("SELECT kernel FROM launches")
    silx.assert_replays(len(silx.launches()))


def test_silx_goes_wrong_on_the_intel_runtime(silx, intel):
    report = silx.replay("--icd", intel.icd, "--kernel", "backproj*", status=1)
    first = report["first_divergence"]
    assert (first["kernel"], first["type"]) == ("backproj_cpu_kernel", "float")
    peak = np.abs(np.load(silx.path.with_name("result.npy"))).max()
    # The kernel reads stale local memory there, so the error's size varies.
    assert first["max_abs"] / peak > 0.01


def test_ffmpeg(tmp_path):
    capture = check(
        tmp_path, harness.need_command("ffmpeg"), "-v", "error",
        "-init_hw_device", "opencl=cl:0.0", "-filter_hw_device", "cl",
        "-f", "lavfi", "-i", "testsrc=size=96x64:rate=2:duration=1",
        "-vf", "format=yuv420p,hwupload,avgblur_opencl=3,sobel_opencl,"
        "hwdownload,format=yuv420p", "-f", "crc", "-", at_least=12)
    assert "image" in capture.column("SELECT kind FROM argument")


def test_starpu(tmp_path):
    examples = glob.glob("/usr/lib/*/starpu/examples/vector_scal")
    need(examples, "starpu-examples")
    check(tmp_path, *examples, at_least=1, env={
        "STARPU_HOME": tmp_path, "STARPU_OPENCL_ON_CPUS": 1,
        "STARPU_NOPENCL": 1, "STARPU_NCPU": 0, "STARPU_SILENT": 1,
        "STARPU_WORKERS_NOBIND": 1})


@only_on("pocl", "intel")
def test_a_replay_with_fast_math_matches_a_real_run(tmp_path, runtime):
    flag, quotients = "-cl-fast-relaxed-math", harness.program("quotients")
    capture = Capture(harness.record(tmp_path / "run.db", quotients, "",
                                     tmp_path / "exact", on=runtime), runtime)
    harness.run(quotients, flag, tmp_path / "fast", on=runtime)
    exact, fast = (np.fromfile(tmp_path / name, np.float32)
                   for name in ("exact", "fast"))
    # All are positive, so their bits count representable numbers.
    ulps = np.abs(exact.view(np.int32) - fast.view(np.int32))
    expected = {
        "type": "float", "elements": ulps.size,
        "differing": np.count_nonzero(ulps),
        "first_index": np.flatnonzero(ulps)[0], "max_ulp": ulps.max(),
        "max_abs": pytest.approx(np.abs(exact - fast).max())}
    first = capture.replay("--add-flags", flag, status=1)["first_divergence"]
    assert {key: first[key] for key in expected} == expected
