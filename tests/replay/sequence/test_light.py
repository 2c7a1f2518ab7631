"""A light capture replays like a full one, or says what it lacks."""

import pytest

from harness import (assert_identical, cldiverge, long, program, record,
                     replay, show)
from kernels import record_kernels
from replaying import contents, run_suggestion, verdicts

OTHER = ("--add-flags", "-DFACTOR=5")
SIMULATOR = ("--device", "oclgrind")


@pytest.mark.parametrize("scenario", ["buffers", long("images"), long("svm")])
def test_it_gives_the_numbers_of_a_full_capture(chains, scenario):
    light, full = chains(scenario, light=True), chains(scenario)
    assert_identical(replay(light))
    assert (replay(light, *OTHER, status=1)["launches"]
            == replay(full, *OTHER, status=1)["launches"])


def test_chosen_launches_become_a_full_capture(chains, tmp_path):
    chosen = tmp_path / "chosen.db"
    assert_identical(replay(chains("buffers", light=True), "--launches", "3-4",
                            "-o", chosen), 2)
    assert contents(chosen) == contents(chains("buffers"))[3:5]
    assert cldiverge("check", chosen, "--json").json["sound"]
    assert show(chosen)["complete"]
    assert verdicts(replay(chosen, *OTHER, status=1)) == 2 * ["diverged"]


@pytest.mark.long
def test_the_recording_device_is_found_beside_another_driver(chains, oclgrind):
    report = replay(chains("buffers", light=True), "--icd", oclgrind.icd,
                    "--launches", 6, *OTHER, status=1)
    assert report["first_divergence"]["differing"] == 18 * 1024


@pytest.fixture(scope="module")
def on_pocl(tmp_path_factory, pocl):
    """Four launches, of which the second depends on the runtime."""
    source = """
        kernel void add(global uint *a) { a[get_global_id(0)] += 1; }
        kernel void tell(global uint *a) {
        #ifdef POCL_DEVICE_ADDRESS_BITS
            a[get_global_id(0)] += 5;
        #endif
        }"""
    return record_kernels(tmp_path_factory.mktemp("on_pocl"), source, "add",
                          "tell", "add*2", flags=["--light"], on=pocl)


def test_digests_alone_find_the_first_divergence(on_pocl, oclgrind):
    report = replay(on_pocl, *SIMULATOR, on=oclgrind, status=1)
    found = report["first_divergence"]
    assert verdicts(report) == ["identical", "diverged"] + 2 * ["skipped"]
    assert (found["launch"], found["arg"], found["elements"]) == (1, 0, 256)
    assert found["unmeasured"] == [{"offset": 0, "size": 1024}]
    assert found["differing"] is found["max_ulp"] is None
    assert "need launch 1 (tell)" in report["launches"][3]["reason"]
    assert "recording device is absent" in report["launches"][3]["reason"]


@pytest.mark.long
def test_the_suggested_recording_gets_the_rest(on_pocl, pocl, oclgrind,
                                               tmp_path):
    result = cldiverge("replay", on_pocl, *SIMULATOR, on=oclgrind, status=1)
    assert "somewhere in elements 0-255" in result.stdout
    run_suggestion(result, on=pocl, cwd=tmp_path)
    report = replay(tmp_path / "full.db", *SIMULATOR, on=oclgrind, status=1)
    assert verdicts(report) == ["diverged"] + 2 * ["identical"]
    assert report["first_divergence"]["max_abs"] == 5


@pytest.mark.long
def test_a_chain_goes_on_by_digests(on_pocl, oclgrind):
    report = replay(on_pocl, "--chain", *SIMULATOR, on=oclgrind, status=1)
    assert verdicts(report) == ["identical"] + 3 * ["diverged"]
    # The host read the last result, so that one can be measured.
    assert not report["growth"]["first_difference"]["error"]["measured"]
    assert report["growth"]["last"]["error"]["max_abs"] == 5


def test_digests_cannot_apply_a_tolerance(on_pocl, oclgrind):
    report = replay(on_pocl, "--abs", 10, *SIMULATOR, on=oclgrind, status=2)
    assert verdicts(report) == ["identical"] + 3 * ["skipped"]
    assert "tolerance" in report["launches"][1]["reason"]


@pytest.mark.parametrize("change", [(), long(("--add-flags", "-DBIAS=100"))])
def test_a_launch_that_varies_is_named(noisy, pocl, change):
    report = replay(noisy("--light"), *change, on=pocl, status=1)
    assert verdicts(report)[1:] == ["diverged"] + 2 * ["skipped"]
    assert report["launches"][1]["not_regenerated"] == (
        "it is not deterministic")
    assert report["launches"][2]["reason"] == (
        "its inputs need launch 1 (noisy), which cannot be regenerated: "
        "it is not deterministic")


@pytest.mark.long
@pytest.mark.parametrize("seed", range(4))
def test_random_runs_are_regenerated(tmp_path, seed):
    light, full = (
        record(tmp_path / name, program("medley"), "at-random", seed, 300,
               flags=flags)
        for name, flags in [("light.db", ["--light"]), ("full.db", [])])
    for change in (), OTHER, ("--chain", *OTHER):
        assert (replay(light, *change, status=None)["launches"]
                == replay(full, *change, status=None)["launches"])


@pytest.mark.long
def test_a_chain_never_runs_on_bytes_that_were_lost(pocl, oclgrind, tmp_path):
    command = program("chains"), "buffers", "-DFACTOR=__OPENCL_C_VERSION__"
    light = record(tmp_path / "light.db", *command, flags=["--light"], on=pocl)
    report = replay(light, "--chain", *SIMULATOR, on=oclgrind, status=1)
    causes = {reset["cause"] for reset in report["growth"]["resets"]}
    assert "lost" in causes and "unrecorded" not in causes
    # It takes a copy of what launch 6 left in a sub-buffer.
    assert "its inputs need launch 6" in report["launches"][7]["reason"]
    assert verdicts(report)[8] == "identical"
