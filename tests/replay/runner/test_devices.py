"""Finding drivers, and choosing among their devices."""

import shutil
from pathlib import Path

import pytest

import craft
from harness import (assert_identical, assert_trouble, cldiverge, program,
                     replay)
from kernels import record_kernels
from replaying import KERNELS


def devices(*arguments, **options):
    return cldiverge("devices", "--json", *arguments, **options).json


def platforms(listing):
    return [device["platform"] for device in listing["devices"]]


def test_oclgrind_is_found_after_the_registered_devices(pocl, oclgrind):
    listing = devices(on=pocl)
    assert platforms(listing) == ["Portable Computing Language", "Oclgrind"]
    assert [(device["index"], device["registered"])
            for device in listing["devices"]] == [(0, True), (1, False)]
    assert listing["devices"][0]["name"] in cldiverge("devices",
                                                      on=pocl).stdout


def test_every_way_to_register_a_driver(pocl, tmp_path):
    expected = devices(on=pocl)["devices"][0]
    for env in ({"OCL_ICD_VENDORS": pocl.icd},
                {"OCL_ICD_VENDORS": pocl.library},
                {"OCL_ICD_VENDORS": None,
                 "OPENCL_VENDOR_PATH": pocl.icd.parent},
                {"OCL_ICD_VENDORS": pocl.icd.name,
                 "OPENCL_VENDOR_PATH": pocl.icd.parent},
                {"OCL_ICD_VENDORS": tmp_path,
                 "OCL_ICD_FILENAMES": pocl.library}):
        assert devices(on=pocl, env=env)["devices"][0] == expected, env


def test_a_conda_prefix_is_searched(pocl, tmp_path):
    shutil.copytree(pocl.icd.parent, tmp_path / "etc/OpenCL/vendors")
    listing = devices(env={"OCL_ICD_VENDORS": tmp_path,
                           "CONDA_PREFIX": tmp_path})
    assert platforms(listing)[0] == "Portable Computing Language"
    assert not listing["devices"][0]["registered"]


def test_a_driver_named_twice_is_listed_once(pocl):
    env = {"OCL_ICD_FILENAMES": devices(on=pocl)["devices"][0]["library"]}
    assert devices(on=pocl, env=env) == devices(on=pocl)


def test_broken_drivers_do_not_hide_the_others(pocl, tmp_path):
    broken = {
        "a": (program("libcrashing_driver.so"), "crashed with SIGABRT"),
        "b": (tmp_path / "gone.so", "No such file"),
        "c": ("libm.so.6", "not an OpenCL driver"),
        "d": ("", "names no library"),
    }
    for name, (library, _) in broken.items():
        (tmp_path / f"{name}.icd").write_text(f"{library}\n")
    shutil.copy(pocl.icd, tmp_path)

    listing = devices(env={"OCL_ICD_VENDORS": tmp_path})
    assert platforms(listing)[0] == "Portable Computing Language"
    assert len(listing["unusable"]) == len(broken)
    for entry, (name, (_, reason)) in zip(listing["unusable"], broken.items()):
        assert entry["icd"].endswith(f"{name}.icd")
        assert reason in entry["reason"]


def test_a_device_by_index_name_or_driver(mixed, oclgrind):
    index = platforms(devices()).index("Oclgrind")
    for choice in (("--device", index), ("--device", "oclGRIND"),
                   ("--device", "simul"), ("--icd", oclgrind.icd),
                   ("--icd", oclgrind.library)):
        report = replay(mixed, "--launches", 0, *choice)
        assert report["device"]["platform"] == "Oclgrind", choice
        assert_identical(report)


def test_each_runtime_answers_to_its_short_name(mixed, any_runtime):
    name = any_runtime.name.rstrip("7")
    assert_identical(replay(mixed, "--device", name, on=any_runtime), 6)


def test_a_device_by_its_kind(mixed, pocl):
    report = replay(mixed, "--launches", 0, "--device", "CPU", on=pocl)
    assert report["device"]["platform"] == "Portable Computing Language"


def test_unknown_and_ambiguous_devices(mixed, pocl, oclgrind):
    for name, cause in (("abacus", "unknown"), ("7", "unknown"),
                        ("gpu", "unknown"), ("l", "ambiguous")):
        result = cldiverge("replay", mixed, "--device", name, on=pocl,
                           status=2)
        assert_trouble(result, cause, f"'{name}'", "Portable", "Oclgrind")


def test_the_default_is_the_recorded_device(tmp_path, pocl, oclgrind):
    capture = record_kernels(tmp_path, KERNELS, "steady", on=oclgrind)
    assert replay(capture, on=pocl)["device"]["platform"] == "Oclgrind"


@pytest.mark.parametrize("command", ["replay", "explain",
                                     "report -o page.html"])
@pytest.mark.parametrize("library", [None, "libm.so.6"],
                         ids=["absent", "broken"])
def test_no_other_platform_stands_in(tmp_path, pocl, oclgrind, command,
                                     library):
    env = {"OCL_ICD_VENDORS": f"{tmp_path}/"}
    driver = Path(shutil.copy(pocl.icd, tmp_path))
    capture = record_kernels(tmp_path, KERNELS, "steady", env=env)
    driver.unlink()
    shutil.copy(oclgrind.icd, tmp_path)
    if library:
        (tmp_path / "broken.icd").write_text(library)
    result = cldiverge(*command.split(), capture, cwd=tmp_path, status=2,
                       env=env)
    assert_trouble(result, "is not here", "--device",
                   "broken.icd" if library else "Oclgrind")


def test_the_only_device_serves_where_another_is_expected(tmp_path, pocl,
                                                          oclgrind):
    env = {"OCL_ICD_VENDORS": f"{tmp_path}/"}
    driver = Path(shutil.copy(pocl.icd, tmp_path))
    own = record_kernels(tmp_path, KERNELS, "steady", env=env)
    driver.unlink()
    assert_identical(replay(own, on=oclgrind))
    foreign = tmp_path / "foreign.db"
    with craft.editing(foreign, original=own) as db:
        db.execute("UPDATE run SET host = 'elsewhere'")
    shutil.copy(oclgrind.icd, tmp_path)
    assert_identical(replay(foreign, env=env))
    explained = cldiverge("explain", foreign, "--json", env=env).json
    assert explained["device"]["platform"] == "Oclgrind"
    (tmp_path / "broken.icd").write_text("libm.so.6")
    assert_trouble(cldiverge("replay", foreign, env=env, status=2),
                   "broken.icd")


def test_a_driver_may_be_libopencl_itself(mixed, oclgrind, tmp_path):
    driver = Path(oclgrind.library).with_name("liboclgrind-rt.so")
    assert_identical(replay(mixed, "--icd", driver))
    (tmp_path / "libOpenCL.so.1").symlink_to(driver)
    env = {"OCL_ICD_VENDORS": tmp_path, "LD_LIBRARY_PATH": tmp_path}
    listing = devices(env=env)
    assert listing["devices"][0]["library"] == str(driver.resolve())
    assert not listing["unusable"]
    assert_identical(replay(mixed, "--device", 0, env=env))


def test_pocl_works_where_it_cannot_write_its_cache(mixed, pocl):
    report = replay(mixed, "--icd", pocl.icd, "--launches", 0,
                    env={"XDG_CACHE_HOME": "/dev/null"})
    assert_identical(report)


def test_the_suggested_device_has_a_name(tmp_path, pocl, oclgrind):
    for recorded, name in ((pocl, "oclgrind"), (oclgrind, "pocl")):
        capture = record_kernels(tmp_path, KERNELS, "steady", name=name,
                                 on=recorded)
        result = cldiverge("replay", capture, on=pocl)
        assert result.stdout.endswith(f" --device {name}\n")


def test_a_maker_names_a_platform_and_never_the_processor(mixed, pocl):
    for maker in "intel", "Intel(R)", "amd":
        result = cldiverge("replay", mixed, "--device", maker, on=pocl,
                           status=2)
        assert_trouble(result, "unknown device")
