"""What saves a snapshot, a transfer or a chunk must not change the record."""

import sqlite3
import time

import pytest

import harness
from posing import LIGHT, plain_replay, posing, ran_ahead, record, access_rows
from recording import Capture, counting, digests, on, only_on

MIB = 1 << 20


def counted(capture):
    """Bytes read from the device, and launches of the digest kernel."""
    if not capture.env:
        pytest.skip("transfers are counted by a layer that poses as a GPU")
    return map(int, capture.path.with_suffix(".counts").read_text().split())


def stored(capture):
    return capture.value("SELECT sum(size) FROM chunk")


@pytest.mark.parametrize("seed", [1, *map(harness.long, range(2, 12))])
def test_every_way_of_recording_gives_the_same_records(tmp_path, seed):
    words = "at-random", seed, 250
    full = record(tmp_path, *words, as_gpu=False)
    plain_replay(full)
    others = [record(tmp_path, *words),
              record(tmp_path, *words, as_gpu=False, flags=LIGHT),
              record(tmp_path, *words, flags=LIGHT)]
    for other in others:
        assert access_rows(other) == access_rows(full)
        harness.cldiverge("check", other.path)
    plain_replay(others[2])
    assert ran_ahead(others[2]) > 30
    assert stored(others[2]) < stored(full)


@pytest.mark.parametrize("how", [[], ["out-of-order"], ["hidden"]], ids=str)
def test_only_changed_chunks_cross_the_bus(tmp_path, how):
    capture = record(tmp_path, "sparse", 100, *how)
    plain_replay(capture)
    bytes_read, digest_launches = counted(capture)
    # 400 MiB in all, of which 64 go by before the kernel is worth building.
    assert bytes_read < 80 * MIB
    assert digest_launches > 150


def test_a_large_image_is_digested_on_the_device(tmp_path):
    capture = record(tmp_path, "picture")
    plain_replay(capture)
    plain = record(tmp_path, "picture", as_gpu=False)
    assert access_rows(capture) == access_rows(plain)
    bytes_read, digest_launches = counted(capture)
    assert bytes_read < 10 * MIB and digest_launches > 30


@pytest.mark.parametrize("refuses", ["memory", "truth"])
def test_without_a_working_digest_kernel_all_is_read(tmp_path, refuses):
    capture = record(tmp_path, "sparse", 30, refuses=refuses)
    bytes_read, digest_launches = counted(capture)
    assert bytes_read > 120 * MIB and digest_launches <= 1
    plain_replay(capture)


def test_a_light_capture_has_what_the_host_gave_and_saw(tmp_path):
    capture = record(tmp_path, "sparse", 100, flags=LIGHT)
    assert capture.value("SELECT mode FROM run") == "light"
    assert ran_ahead(capture) > 80
    # Two buffers, the one chunk of the result that is new, and the lists.
    assert 4 * MIB < stored(capture) < 4.2 * MIB


def test_show_says_what_a_light_capture_lacks(tmp_path):
    path = record(tmp_path, "sparse", 3, as_gpu=False, flags=LIGHT).path
    assert " light: " in harness.cldiverge("show", path).stdout
    text = harness.cldiverge("show", path, 1).stdout
    assert "changed within 64 KiB, known by digests only" in text
    table, result = harness.show(path, 1)["launches"][0]["arguments"][:2]
    assert table["changed"] == 0 and table["before"] == table["after"] != []
    assert result["changed"] is None and result["after"] is None


def test_threads_run_ahead_on_shared_queues(tmp_path):
    capture = record(tmp_path, "relay", program="two_queues", flags=LIGHT)
    assert ran_ahead(capture) > 400
    assert not any(capture.launches("doubt"))
    plain_replay(capture)


def test_sync_lets_no_launch_run_ahead(tmp_path):
    assert not ran_ahead(record(tmp_path, "sparse", 30,
                                flags=[*LIGHT, "--sync"]))


def test_a_copy_of_a_result_is_not_stored_either(tmp_path):
    capture = record(tmp_path, "copy-back", as_gpu=False, flags=LIGHT)
    assert 0.5 * MIB < stored(capture) < 0.51 * MIB


@only_on("pocl")
@pytest.mark.parametrize("as_gpu,flags", [(False, []), (True, []),
                                          (True, LIGHT)], ids=str)
def test_a_kernel_strays_into_a_buffer(tmp_path, runtime, as_gpu, flags):
    capture = record(tmp_path, "strayed-into", as_gpu=as_gpu, flags=flags)
    *_, (_, left), (found, result) = capture.rows(
        "SELECT before_digest, after_digest FROM access JOIN command "
        "ON owner = id WHERE memory = 1 AND launch >= 0 ORDER BY id")
    assert left != found == result


@only_on("pocl")
def test_the_host_writes_through_an_ended_mapping(scenario):
    capture = scenario("medley", "stale-mapping")
    assert capture.inputs()[2] != capture.outputs()[0]
    capture.assert_replays(2)


def test_launches_that_ran_ahead_are_complete_at_exit(tmp_path):
    capture = record(tmp_path, "abandoned", "exit", flags=LIGHT)
    assert ran_ahead(capture)
    assert capture.launches("state") == ["done"] * 40


def test_launches_that_ran_ahead_are_finished_in_idle_time(tmp_path):
    capture = Capture(tmp_path / "run.db")
    env = {**posing(tmp_path / "counts"), "CLDIVERGE_LIGHT": "1",
           "LD_PRELOAD": harness.preload(harness.SHIM),
           "CLDIVERGE_OUTPUT": capture.path}
    with harness.start(harness.program("medley"), "abandoned",
                       env=env) as process:
        assert process.stdout.readline()
        for _ in range(600):
            if done(capture) == 40:
                break
            time.sleep(0.1)
    harness.cldiverge("check", capture.path)
    assert done(capture) == 40 and ran_ahead(capture)


def done(capture):
    try:
        return capture.launches("state").count("done")
    except sqlite3.OperationalError:
        return 0


@on("intel")
@pytest.mark.parametrize("how", [[], ["release"]], ids=str)
def test_a_selected_launch_waits_for_those_left_out(scenario, runtime, how):
    steps = 300000 if runtime == "nvidia" else 30000000
    capture = scenario("two_queues", "beside", steps, *how,
                       flags=["--kernel", "advance"])
    found = counting(count=512)
    found[300] += steps
    assert capture.inputs() == digests(found)
    assert capture.launches("doubt") == [None]
    capture.assert_replays(1)


@pytest.mark.long
@pytest.mark.parametrize("flags", [[], LIGHT], ids=str)
def test_a_buffer_of_over_4_gib(scenario, flags):
    capture = scenario("medley", "huge", flags=flags, timeout=300)
    assert capture.result.stdout == "last: 4\n"
    assert capture.inputs()[1:] == capture.outputs()[:-1]
    capture.assert_replays(3)
    report = capture.replay("--launches", 2, "--add-flags", "-DFACTOR=5",
                            status=1)
    assert report["first_divergence"]["first_index"] > 1 << 30


@pytest.mark.long
@only_on("nvidia")
def test_an_application_that_fills_the_gpu(scenario):
    scenario("medley", "crammed").assert_replays(41)
