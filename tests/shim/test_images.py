"""Images and samplers."""

import numpy as np
import pytest

from recording import counting, digest, digests, on

SHAPE = (3, 5, 4)


def some_pixels(*shape):
    """The words that programs/images.c starts every image with."""
    pattern = (0x30 + np.arange(4096) * 7 % 23).astype(np.uint8)
    return pattern.view(np.uint32)[:np.prod(shape)].reshape(shape)


def printed(capture):
    """Scenarios that depend on the device print a line for each launch."""
    return capture.result.stdout.splitlines()


@on("oclgrind", "intel", "rusticl")
def test_every_type(scenario):
    capture = scenario("images", "types")
    capture.assert_faithful(len(printed(capture)))
    assert capture.rows(
        "SELECT DISTINCT image_type, width, height, depth FROM memory "
        "ORDER BY id")[:4] == [(0x10F4, 5, 1, 1), (0x10F5, 5, 3, 1),
                               (0x10F1, 5, 3, 1), (0x10F3, 5, 3, 2)]
    assert digest(some_pixels(2, *SHAPE) // 3) in capture.outputs()


@on("oclgrind", "intel")
def test_every_format(scenario):
    capture = scenario("images", "formats")
    formats = capture.rows("SELECT channel_order, channel_type FROM memory")
    assert len(formats) == 2 * len(printed(capture))
    assert len(set(formats)) >= 11
    capture.assert_replays(len(printed(capture)))
    assert "diverged" in capture.verdicts("--add-flags", "-DFACTOR=5")


@on("oclgrind", "intel", "rusticl")
@pytest.mark.parametrize("name", ["row-over-buffer", "plane-over-buffer"])
def test_an_image_shares_the_memory_of_its_buffer(scenario, name):
    capture = scenario("images", name)
    capture.assert_faithful(3)
    buffers = capture.column("SELECT id FROM memory WHERE kind = 'buffer'")
    assert set(capture.accesses("memory")) == set(buffers)


@on("intel")
def test_the_hosts_padding_is_left_out(scenario):
    capture = scenario("images", "padded-rows")
    capture.assert_faithful(1)
    pixels = some_pixels(3, 8, 4)[:, :5].copy()
    assert sorted(capture.outputs()) == sorted(digests(pixels, pixels // 3))


@on("oclgrind", "intel")
def test_images_that_the_host_may_not_read(scenario):
    capture = scenario("images", "hidden-from-host")
    capture.assert_faithful(1)
    assert digest(some_pixels(*SHAPE) // 3) in capture.outputs()


def test_the_calls_of_opencl_1_1(scenario):
    capture = scenario("images", "old-calls")
    capture.assert_faithful(1)
    assert digest(some_pixels(2, *SHAPE)[1]) in capture.inputs()


@on("oclgrind", "intel")
def test_transfers_between_launches(scenario):
    capture = scenario("images", "transfers")
    capture.assert_faithful(4)
    written = counting(1000, 32).reshape(2, 4, 4)[:, :3].copy()
    mapped = counting(4000, 24).reshape(2, 3, 4)
    for corner in (written, counting(1100, 4),
                   counting(3004, 24).reshape(2, 3, 4), mapped):
        pixels = some_pixels(*SHAPE)
        pixels[1:, 2:] = corner
        assert digest(pixels) in capture.inputs()
    assert capture.accesses("after_digest", "write") == [digest(written)]
    assert capture.accesses("after_digest", "unmap") == [digest(mapped)]


@on("oclgrind", "intel", "rusticl")
def test_samplers(scenario):
    capture = scenario("images", "samplers")
    capture.assert_faithful(12)
    assert capture.value("SELECT count(DISTINCT value) FROM argument "
                         "WHERE kind = 'sampler'") == 12
    # A replay with the wrong sampler would seldom get away with it.
    assert len(set(printed(capture))) >= 10


@on("intel")
def test_a_sampler_from_properties_has_the_defaults(scenario):
    capture = scenario("images", "sampler-properties")
    capture.assert_faithful(1)
    value = capture.value("SELECT value FROM argument WHERE kind = 'sampler'")
    assert np.frombuffer(value, np.uint32).tolist() == [1, 0x1132, 0x1141]
