"""Machines with two cards of one model, of which the second is faulty."""

import pytest

from harness import (assert_identical, assert_trouble, cldiverge, program,
                     record, replay)
from kernels import record_kernels
from replaying import KERNELS

SECOND_UUID = "ab000000-0000-0000-0000-000000000001"


@pytest.fixture
def twins(tmp_path, pocl):
    """Gives options for the harness. See programs/libtwin_cards.c."""
    vendors = tmp_path / "vendors"
    vendors.mkdir()
    (vendors / "twins.icd").write_text(f"{program('libtwin_cards.so')}\n")

    def options(**settings):
        env = {f"TWINS_{name.upper()}": value
               for name, value in settings.items()}
        return {"on": pocl, "env": {
            "OCL_ICD_VENDORS": f"{vendors}/", "TWINS_RUNTIME": pocl.library,
            "POCL_DEVICES": "pthread pthread", **env}}

    return options


@pytest.mark.parametrize("extension, key, name, spelling", [
    ("cl_khr_device_uuid", "uuid", SECOND_UUID, f"GPU-{SECOND_UUID}"),
    ("cl_khr_pci_bus_info", "pci_address", "0000:3b:00.1", "3B:00.1"),
    ("cl_amd_device_attribute_query", "pci_address", "0000:c2:00.0",
     "0000:c2:00.0"),
], ids=["uuid", "pci", "amd"])
def test_the_recorded_card_is_the_default(tmp_path, twins, extension, key,
                                          name, spelling):
    machine = twins(extensions=extension, first=1)
    capture = record_kernels(tmp_path, KERNELS, "scale", **machine)
    report = replay(capture, **machine)
    assert_identical(report)
    assert report["device"][key] == name
    assert name in cldiverge("devices", **machine).stdout
    assert_identical(replay(capture, "--device", spelling, **machine))
    other = cldiverge("replay", capture, "--device", 0, status=1, **machine)
    assert "another card than recorded" in other.stdout


def test_explain_holds_the_recorded_card_against_the_other(tmp_path, twins):
    machine = twins(extensions="cl_khr_device_uuid", first=1)
    capture = record_kernels(tmp_path, KERNELS, "scale", **machine)
    cldiverge("explain", capture, **machine)
    result = cldiverge("explain", capture, "--device", 0, status=1, **machine)
    assert "not defined on the replay, and 4 on the recording" in result.stdout
    assert "Other side another card" in result.stdout


def test_no_card_stands_in_for_one_that_is_lost(tmp_path, twins):
    card = {"extensions": "cl_khr_device_uuid"}
    capture = record_kernels(tmp_path, KERNELS, "crash", "steady",
                             **twins(**card))
    report = replay(capture, "--add-flags", "-DCRASH", status=2,
                    **twins(loss=tmp_path / "lost", **card))
    assert "has disappeared" in report["launches"][1]["reason"]


def test_the_card_is_found_after_a_driver_update(tmp_path, twins):
    card = {"extensions": "cl_khr_device_uuid", "first": 1}
    capture = record_kernels(tmp_path, KERNELS, "scale", **twins(**card))
    updated = twins(driver=2, **card)
    assert_identical(replay(capture, **updated))
    (tmp_path / "vendors/old.icd").write_text(f"{tmp_path}/gone.so\n")
    assert_trouble(cldiverge("replay", capture, status=2, **updated),
                   "is not here", "old.icd")
    assert_identical(replay(capture, **twins(**card)))


def test_a_platforms_cpu_does_not_stand_in_for_its_gpu(tmp_path, twins, pocl):
    capture = record_kernels(tmp_path, KERNELS, "scale", **twins(type="gpu"))
    assert_trouble(cldiverge("replay", capture, status=2, **twins()),
                   "is not here")


def test_a_platforms_other_cpu_does(tmp_path, twins, pocl):
    capture = record_kernels(tmp_path, KERNELS, "scale", **twins())
    assert_identical(replay(capture, on=pocl))


def test_a_maker_may_mean_the_driver_that_is_broken(mixed, tmp_path, twins):
    machine = twins(type="gpu")
    machine["env"]["POCL_DEVICES"] = "pthread"
    words = ("replay", mixed, "--launches", 0, "--device", "amd")
    cldiverge(*words, **machine)
    (tmp_path / "vendors/rocm.icd").write_text(f"{tmp_path}/gone.so\n")
    assert_trouble(cldiverge(*words, status=2, **machine), "rocm.icd")


def test_a_driver_of_cl_khr_icd_2(tmp_path, twins):
    capture = record_kernels(tmp_path, KERNELS, "scale", "steady", **twins())
    assert_identical(replay(capture, **twins(icd=2)), 2)


ZEROING = """
kernel void k(global uint *a) {
#ifdef ZEROED
    a[get_global_id(0)] = 0;
#endif
}
"""


def test_a_context_that_initialises_memory(tmp_path, twins):
    machine = twins(extensions="cl_khr_initialize_memory")
    capture = record(tmp_path / "run.db", program("context_property"), 0x2030,
                     1, ZEROING, **machine)
    assert_identical(replay(capture, "-o", tmp_path / "again.db", **machine))
    assert_identical(replay(tmp_path / "again.db", **machine))
    cldiverge("explain", capture, **machine)
    launch, = replay(capture, status=2, **twins())["launches"]
    assert launch["verdict"] == "skipped"
    assert "lacks cl_khr_initialize_memory" in launch["reason"]
    cldiverge("explain", capture, status=2, **twins())


@pytest.mark.parametrize("name, verdict, status", [
    (0x1085, "diverged", 1), (0x4ffe, "skipped", 2)], ids=["known", "unknown"])
def test_a_difference_under_a_context_property(tmp_path, twins, name, verdict,
                                               status):
    capture = record(tmp_path / "run.db", program("context_property"), name, 1,
                     ZEROING, **twins())
    assert_identical(replay(capture, **twins()))
    change = ("--add-flags", "-DZEROED")
    launch, = replay(capture, *change, status=status, **twins())["launches"]
    assert launch["verdict"] == verdict
    assert (hex(name) in launch.get("reason", "")) == (verdict == "skipped")
    cldiverge("explain", capture, *change, status=status, **twins())
