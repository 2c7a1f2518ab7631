"""Drivers' variables, and settings that drivers do not report."""

from pathlib import Path

import pytest

import craft
from auditing import application, audit, changes, record_under, unobserved
from harness import (assert_identical, cldiverge, need_command, program,
                     record, replay, run)

FAST = "-cl-fast-relaxed-math"
SWITCH = "CL_CONFIG_USE_FAST_RELAXED_MATH"
PROBING = {"CLDIVERGE_NO_PROBE": None}
REWRITTEN = ('-g  -cl-denorms-are-zero -cl-uniform-work-group-size -D  X=1 '
             '-I "a b" -DS="a  -Db"')


def quotients(folder):
    return program("quotients"), "", folder / "quotients"


@pytest.mark.parametrize("name", [
    "pocl", pytest.param("pocl7", marks=pytest.mark.long)])
def test_pocls_rewriting_is_no_injection(tmp_path, request, name):
    capture = record(tmp_path / "run.db",
                     *application(tmp_path, REWRITTEN)[:-1],
                     on=request.getfixturevalue(name), env=PROBING)
    build, = audit(capture, status=0)["builds"]
    assert build["requested"] == build["effective"]
    assert "nothing was injected" in cldiverge("audit", capture).stdout


def test_pocls_variable(tmp_path, pocl):
    flags = ["-cl-denorms-are-zero", "-D X=1", '-I "a b"']
    capture = record(tmp_path / "run.db", *application(tmp_path, "-w")[:-1],
                     on=pocl, env={"POCL_EXTRA_BUILD_FLAGS": " ".join(flags),
                                   "OCLGRIND_BUILD_OPTIONS": "-DUNUSED",
                                   "POCL_WORK_GROUP_METHOD": "loops"})
    report = audit(capture)
    assert [(change["flag"], change["by"])
            for change in report["builds"][0]["injected"]] == [
                (flag, "POCL_EXTRA_BUILD_FLAGS") for flag in flags]
    assert [setting["name"] for setting in report["settings"]] == [
        "POCL_WORK_GROUP_METHOD"]


@pytest.mark.parametrize("inside", [True, False], ids=["inside", "outside"])
def test_the_oclgrind_launcher(tmp_path, inside):
    tool = need_command("oclgrind"), "--build-options", "-DX"
    capture = record_under(tmp_path / "run.db", tool, application(tmp_path),
                           inside, env=PROBING)
    report = audit(capture)
    change, = report["builds"][0]["injected"]
    assert change["flag"] == "-DX"
    assert "OCLGRIND_BUILD_OPTIONS" in change["by"]
    assert "oclgrind launcher" in change["by"]
    assert report["complete"]


def test_flags_that_the_application_passed_too(tmp_path, oclgrind):
    capture = record(
        tmp_path / "run.db", *application(tmp_path, "-w -D X=1 -DYY"),
        on=oclgrind, env={"OCLGRIND_BUILD_OPTIONS": "-w -DX=2 -DY"})
    text = cldiverge("audit", capture, status=1).stdout
    assert "added -w, which the application had asked for anyway" in text
    assert "added -DX=2, which redefines the application's -D X=1" in text
    assert "added -DY, which defines a macro" in text


def test_flags_that_oclgrind_ignores_take_no_effect(tmp_path, oclgrind):
    capture = record(tmp_path / "run.db", *application(tmp_path, f"{FAST} -w"),
                     on=oclgrind,
                     env={"OCLGRIND_BUILD_OPTIONS": "-cl-finite-math-only"})
    report = audit(capture)
    assert changes(report, "removed") == [(FAST, "driver")]
    assert report["builds"][0]["injected"][0]["ignored"]
    assert report["builds"][0]["effective"] == "-w"


def assert_fast_math_is_replayed_and_removed(capture, **options):
    assert_identical(replay(capture, **options))
    for option in ["--without-injected"], ["--drop-flags", FAST]:
        replay(capture, *option, status=1, **options)


def test_intels_switch(tmp_path, intel):
    on = {"on": intel, "env": {SWITCH: 1, **PROBING}}
    capture = record(tmp_path / "run.db", *quotients(tmp_path), **on)
    change, = audit(capture)["builds"][0]["injected"]
    assert (change["flag"], change["by"]) == (FAST, SWITCH)
    assert_identical(replay(capture, on=intel))
    assert_fast_math_is_replayed_and_removed(capture, **on)


@pytest.mark.long
def test_intels_configuration_file(tmp_path, intel):
    library = Path(intel.library).resolve()
    folder = tmp_path / "lib" / library.parent.name
    folder.mkdir(parents=True)
    for path in *library.parent.iterdir(), *library.parents[1].iterdir():
        link = folder.parent / path.relative_to(library.parents[1])
        if path not in (library, library.parent) and path.name != "cl.cfg":
            link.symlink_to(path)
    (folder / library.name).write_bytes(library.read_bytes())
    (folder / "cl.cfg").write_text(f"{SWITCH} = True\n")
    env = {"OCL_ICD_VENDORS": folder / library.name, **PROBING}

    capture = record(tmp_path / "run.db", *quotients(tmp_path), env=env)
    change, = audit(capture)["builds"][0]["injected"]
    assert change["flag"] == FAST
    assert "cl.cfg" in change["by"]
    assert_identical(replay(capture, on=intel))
    assert_fast_math_is_replayed_and_removed(capture, env=env)


@pytest.fixture(scope="module")
def secretive(pocl, tmp_path_factory):
    """Variables for a driver that adds flags and does not say so."""
    vendors = tmp_path_factory.mktemp("vendors")
    (vendors / "secret.icd").write_text(str(program("libsecretive_driver.so")))

    def variables(flags):
        return {"OCL_ICD_VENDORS": f"{vendors}/",
                "SECRET_RUNTIME": pocl.library, "SECRET_FLAGS": flags}
    return variables


@pytest.mark.parametrize("flags", [
    "-cl-finite-math-only -cl-denorms-are-zero -cl-single-precision-constant",
    pytest.param(FAST, marks=pytest.mark.long),
    pytest.param("", marks=pytest.mark.long)])
def test_record_probes_an_unknown_driver(tmp_path, secretive, flags):
    capture = record(tmp_path / "run.db", *application(tmp_path)[:-1],
                     env={**secretive(flags), **PROBING})
    report = audit(capture, status=int(bool(flags)),
                   env={"OCL_ICD_VENDORS": tmp_path})
    assert changes(report) == [(flag, "driver") for flag in flags.split()]
    assert report["complete"]
    cldiverge("check", capture)


def test_a_hidden_flag_that_cannot_be_removed_gives_no_pass(tmp_path,
                                                            secretive):
    env = secretive(FAST)
    capture = record(tmp_path / "run.db", *quotients(tmp_path),
                     env={**env, **PROBING})
    launch, = replay(capture, "--without-injected", env=env,
                     status=2)["launches"]
    assert f"the driver itself had added {FAST}" in launch["reason"]


def test_rocms_variables(tmp_path, secretive):
    env = {**secretive(""), **PROBING,
           "SECRET_NAME": "AMD Accelerated Parallel Processing",
           "AMD_COMGR_DRIVER_OPTIONS_APPEND": "-DX",
           "AMD_OCL_BUILD_OPTIONS_APPEND": "-Wf,-ffast-math",
           "GPU_ENABLE_WAVE32_MODE": 0}
    report = audit(record(tmp_path / "run.db",
                          *application(tmp_path, "-g")[:-1], env=env))
    build, = report["builds"]
    assert [(change["flag"], change["effect"])
            for change in build["injected"]] == [
                ("-Wf,-ffast-math", "unknown"), ("-DX", "source")]
    assert changes(report, "removed") == [("-g", "driver")]
    assert report["settings"][0]["name"] == "GPU_ENABLE_WAVE32_MODE"


def test_audit_makes_up_for_a_missing_probe(tmp_path, secretive):
    env = secretive(FAST)
    capture = record(tmp_path / "run.db", *application(tmp_path)[:-1], env=env)
    report = audit(capture, env=env)
    assert changes(report) == [(FAST, "driver")]
    assert "made now" in report["levels"]["driver"]["text"]

    absent = {"OCL_ICD_VENDORS": tmp_path}
    for options, variables in ((), absent), (("--no-probe",), env):
        report = audit(capture, *options, env=variables, status=2)
        assert unobserved(report) == ["driver"]


def test_the_probe_runs_without_the_drivers_variables(tmp_path, secretive):
    env = secretive("")
    capture = record(tmp_path / "run.db", *application(tmp_path)[:-1], env=env)
    report = audit(capture, env={**env, "POCL_EXTRA_BUILD_FLAGS": FAST},
                   status=0)
    assert changes(report) == []
    assert "made now" in report["levels"]["driver"]["text"]


def test_another_machines_driver_is_not_probed_here(tmp_path):
    capture = craft.edited(tmp_path / "run.db", """
        UPDATE run SET host = 'elsewhere';
        UPDATE device SET platform = 'Unheard of'""")
    level = audit(capture, status=2)["levels"]["driver"]
    assert not level["observed"]
    assert "machine of the recording" in level["text"]


def test_nothing_shows_on_nvidia(tmp_path, nvidia):
    options = '-cl-denorms-are-zero -D X=1 -cl-nv-verbose -DS="a"'
    capture = record(tmp_path / "run.db", *application(tmp_path, options),
                     on=nvidia, env=PROBING)
    assert "probe" in audit(capture, on=nvidia,
                            status=0)["levels"]["driver"]["text"]


def test_a_binary_from_an_earlier_run_may_hide_any_flag(tmp_path):
    binary = tmp_path / "binary"
    run(program("binaries"), "save", binary)
    capture = record(tmp_path / "run.db", program("binaries"), "load", binary)
    report = audit(capture, status=2)
    assert report["opaque_binaries"] and not report["complete"]
