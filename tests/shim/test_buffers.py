"""Buffers as arguments, and the transfers that change them."""

import numpy as np
import pytest

from recording import (ITEMS, advanced, counting, digest, digests, everywhere,
                       on, only_on)


@everywhere
def test_sub_buffers_share_their_parents_memory(scenario):
    capture = scenario("buffers", "sub-buffers")
    capture.assert_faithful(3)
    assert len(set(capture.accesses("memory"))) == 1
    offsets = capture.column("SELECT root_offset FROM memory WHERE root")
    assert offsets == [offsets[0], 3 * offsets[0]]
    assert capture.inputs()[0] == digest(counting(offsets[0] // 4))


@on("intel", "rusticl")
@pytest.mark.parametrize("name, launches", [
    ("released-parent", 1),
    ("hidden-sub-buffer", 1),
    ("with-properties", 1),
    ("host-pointer", 2),
])
def test_unusual_buffers(scenario, name, launches):
    scenario("buffers", name).assert_faithful(launches)


@on("oclgrind", "rusticl")
@pytest.mark.parametrize("name, launches, accesses", [
    ("aliased", 1, 1),
    ("overlapping", 2, 2),
    ("disjoint", 1, 2),
])
def test_arguments_in_one_buffer(scenario, name, launches, accesses):
    capture = scenario("buffers", name)
    capture.assert_faithful(launches)
    assert len(capture.inputs()) == accesses


@everywhere
def test_null_and_local_arguments(scenario):
    capture = scenario("buffers", "null-and-local")
    capture.assert_faithful(4)
    assert capture.rows("SELECT DISTINCT kind, size FROM arguments "
                        "WHERE arg = 1") == [("empty", 64)]
    assert capture.column("SELECT memory IS NULL FROM arguments WHERE arg = 2 "
                          "ORDER BY launch") == [0, 1, 0, 1]


# Only where the driver names the parameters can the two be told apart.
@only_on("pocl", "oclgrind")
def test_a_number_that_equals_a_handle_is_a_number(scenario):
    capture = scenario("buffers", "handle-as-value")
    assert capture.column("SELECT kind FROM arguments ORDER BY arg") == [
        "buffer", "value", "value"]
    capture.assert_faithful(1)


@on("oclgrind")
def test_offsets_dimensions_and_tasks(scenario):
    capture = scenario("buffers", "geometry")
    capture.assert_faithful(4)
    assert capture.launches("dimensions") == [1, 2, 3, 1]
    assert capture.rows(
        "SELECT offset_x, offset_y, offset_z, global_x, global_y, global_z, "
        "local_x, local_y, local_z FROM launches WHERE launch = 2") == [
            (1, 2, 3, 6, 4, 2, 3, 2, 1)]


@everywhere
def test_buffers_that_the_host_may_not_read(scenario):
    capture = scenario("buffers", "hidden-from-host")
    capture.assert_faithful(3)
    assert capture.outputs() == [digest(advanced(counting()))] * 3


def test_a_write_through_const_is_seen(scenario):
    capture = scenario("buffers", "const-cast-away")
    capture.assert_faithful(2)
    assert capture.outputs() == digests(advanced(counting()),
                                        advanced(counting(), 2))


def test_the_last_byte_counts_at_any_size(scenario):
    capture = scenario("buffers", "odd-sizes")
    capture.assert_faithful(6)
    assert capture.accesses("after_size") == [
        1, 7, 65535, 65536, 65537, (16 << 20) + 3]
    assert capture.outputs()[1] == digest([40] * 6 + [43])


def with_words(words):
    values = advanced(counting())
    values[10:26] = words
    return values


def with_box():
    values = advanced(counting())
    source = counting(1000, 64).reshape(4, 4, 4)
    values.reshape(4, 8, 8)[1:3, 1:3, 2:4] = source[1:3, 1:3, 1:3]
    return values, source[1:3, 1:3, 1:3].copy()


WORDS = counting(1000, 16)
PATTERN = counting(1000, 2)
BOXED, BOX = with_box()


# The command, what it carried, and the buffer after it.
TRANSFERS = {
    "written": ("write", [WORDS], with_words(WORDS)),
    "mapped": ("unmap", [WORDS], with_words(WORDS)),
    "mapped-twice": ("unmap", [WORDS[:8], WORDS[8:]], with_words(WORDS)),
    "filled": ("fill", [PATTERN], with_words(np.tile(PATTERN, 8))),
    "copied": ("copy", None, with_words(WORDS)),
    "written-rectangle": ("write", [BOX], BOXED),
    "copied-rectangle": ("copy", None, BOXED),
    "migrated": ("other", None, advanced(counting())),
}


@on("intel")
@pytest.mark.parametrize("name", TRANSFERS)
def test_a_transfer_between_launches(scenario, name):
    kind, carried, result = TRANSFERS[name]
    capture = scenario("transfers", name)
    assert capture.inputs() == digests(counting(), result)
    assert kind in capture.column("SELECT kind FROM command")
    if carried is not None:
        assert capture.accesses("after_digest", kind) == digests(*carried)
    capture.assert_replays(2)


@on("oclgrind", "intel")
def test_a_native_kernel_is_skipped_and_its_work_is_seen(scenario):
    capture = scenario("transfers", "native-kernel")
    assert capture.verdicts() == ["identical", "skipped", "identical"]
    assert "native" in capture.launches("reason")[1]
    assert capture.inputs()[-1] == digest(with_words(WORDS))


@on("oclgrind")
def test_reads_are_recorded_even_if_they_do_not_block(scenario):
    capture = scenario("transfers", "written")
    assert capture.accesses("after_digest", "read") == digests(
        with_words(WORDS)[2:18], advanced(with_words(WORDS)))
    assert capture.accesses("start", "read") == [8, 0]
    assert capture.accesses("width", "read") == [64, 4 * ITEMS]
    assert capture.accesses("after_digest", "create") == [digest(counting())]


def test_a_rectangle_keeps_its_shape(scenario):
    capture = scenario("transfers", "written-rectangle")
    for kind in "write", "read":
        shape = [capture.accesses(column, kind)[0] for column in (
            "start", "width", "height", "depth", "row_pitch", "slice_pitch")]
        assert shape == [256 + 32 + 8, 8, 2, 2, 32, 256]
        assert capture.accesses("after_digest", kind)[0] == digest(BOX)
