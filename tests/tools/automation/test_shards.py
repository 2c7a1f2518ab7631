"""`replay --shard` and `combine` give the answer of one run, or none."""

import pytest

from automating import (CHANGE, KERNELS, assert_as_one_run, save_shards,
                        write_source)
from craft import digest
from harness import (assert_identical, assert_trouble, cldiverge, long,
                     program, record, replay, show)
from kernels import flag_for_globals, record_kernels


@pytest.fixture(scope="module")
def parts(steps, tmp_path_factory):
    return save_shards(tmp_path_factory.mktemp("parts"), 2, steps, *CHANGE)


def numbers(report):
    return [launch["launch"] for launch in report["launches"]]


def test_shards_combine_into_one_run(steps, parts):
    result = assert_as_one_run(parts, steps, *CHANGE)
    assert result.status == 1 and result.json["summary"]["diverged"] == 3


@pytest.mark.long
@pytest.mark.parametrize("count, options", [
    (1, CHANGE),
    (9, ()),
    (3, (*CHANGE, "--ulp", 9999, "--launches", "5-,1-2,4")),
    (2, (*CHANGE, "--kernel", "scale", "--repeat", 2)),
    (2, (*CHANGE, "--launches", 4)),
    (2, (*CHANGE, "--chain")),
    (3, ("--add-flags", "-no-such-flag")),
    (3, (*CHANGE, "--type", "wave:0=half2")),
    (2, ("--as", "profiler", "--local-size", 8)),
])
def test_every_kind_of_replay_combines(steps, tmp_path, count, options):
    parts = save_shards(tmp_path, count, steps, *options)
    assert_as_one_run(parts, steps, *options, forms=[(), ["-v"], ["--json"]])


def test_each_shard_refuses_a_rule_that_matches_nothing(steps, tmp_path):
    parts = save_shards(tmp_path, 2, steps, "--type", "absent:0=int", status=2)
    cldiverge("combine", *parts, status=2)


@pytest.mark.long
def test_options_are_resolved_against_all_programs(tmp_path):
    other = write_source(tmp_path, "kernel void other(global int *a) {}",
                         "other.cl")
    capture = record(tmp_path / "run.db", program("launcher"),
                     write_source(tmp_path), "scale", "=-DEXTRA", other,
                     "other")
    edited = write_source(tmp_path, KERNELS.replace("R 3", "R 4"), "edited.cl")
    options = capture, "--source", edited, "--drop-flags", "-DEXTRA"
    report = assert_as_one_run(save_shards(tmp_path, 2, *options),
                               *options).json
    assert report["summary"]["diverged"] == 1
    assert report["notes"] == []


@pytest.mark.long
def test_several_captures_and_their_errors_combine(steps, tmp_path):
    idle = record(tmp_path / "idle.db", program("launcher"))
    light = record_kernels(tmp_path, KERNELS, "steady*3", "scale",
                           flags=["--light"])
    options = steps, tmp_path / "absent.db", idle, light, *CHANGE
    result = assert_as_one_run(save_shards(tmp_path, 4, *options), *options,
                               forms=[(), ["-v"], ["--json"]])
    assert result.json["summary"]["launches"] == 11
    assert "absent.db" in result.json["errors"][0]


@pytest.mark.long
def test_an_error_after_a_divergence_combines(steps, tmp_path):
    short = write_source(tmp_path, "1 2 3", "short.txt")
    options = steps, *CHANGE, "--expect", f"wave:0={short}"
    parts = save_shards(tmp_path, 2, *options)
    assert assert_as_one_run(parts, *options).status == 1


@pytest.mark.long
def test_program_scope_variables_stay_in_one_shard(tmp_path, pocl):
    capture = record_kernels(tmp_path, """
        global uint total;
        kernel void tally(global uint *a) {
            if (!get_global_id(0)) a[0] = ++total;
        }""", f"={flag_for_globals(on=pocl)}", "tally*4", on=pocl)
    assert_identical(replay(capture, "--shard", "0/2", on=pocl), 4)
    last = cldiverge("replay", capture, "--shard", "1/2", on=pocl).stdout
    assert "0 of 4 launches" in last and "program-scope variables" in last


def test_a_shard_reports_and_saves_its_own_part(steps, tmp_path):
    report = replay(steps, "--shard", "1/3", "--launches", "0,2-",
                    "-o", tmp_path / "out.%r.db", "--junit", tmp_path / "xml")
    assert not report["complete"]
    assert "Only shard 1/3: 2 of 6" in (tmp_path / "xml").read_text()
    assert numbers(report) == numbers(show(tmp_path / "out.1.db")) == [3, 4]
    assert report["shard"] == {"index": 1, "count": 3, "from": None,
                               "launches_in_all": 6}


def test_a_shard_knows_whether_a_rule_matches_elsewhere(steps, tmp_path):
    values = write_source(tmp_path, "0\n" * 256, "host.txt")
    shard = steps, "--shard", "0/4", "--expect"
    assert_identical(replay(*shard, f"scale:a={values}"), 2)
    assert_trouble(cldiverge("replay", *shard, f"scale:b={values}", status=2),
                   "matches no")


def test_a_chain_is_not_cut(steps):
    text = cldiverge("replay", steps, "--chain", "--shard", "1/2").stdout
    assert text.startswith("Shard 1/2: 0 of 7 launches")
    assert "goes to one shard whole" in text


@pytest.mark.parametrize("option", ["--source", "--sauce"])
def test_a_bad_option_leaves_no_earlier_results(parts, tmp_path, option):
    (tmp_path / "part.1").write_bytes(parts[1].read_bytes())
    cldiverge("replay", "run.db", option, "gone.cl", "--shard", "1/2",
              "--results", tmp_path / "part.%r", status=2)
    assert not (tmp_path / "part.1").exists()


def test_a_missing_or_repeated_shard_is_an_error(parts):
    assert_trouble(cldiverge("combine", parts[0], status=2), "1/2 is missing")
    assert_trouble(cldiverge("combine", *parts, parts[0], status=2),
                   "0/2 is given twice")


@pytest.mark.parametrize("shard, options, words", [
    ("1/2", ("--ulp", 1), "other options"),
    ("7/8", (), "another number of shards"),
    long("1/2", ("--launches", "1-"), "other options"),
])
def test_a_foreign_shard_is_an_error(steps, parts, tmp_path, shard, options,
                                     words):
    cldiverge("replay", steps, *CHANGE, *options, "--shard", shard,
              "--results", tmp_path / "foreign")
    assert_trouble(cldiverge("combine", parts[0], tmp_path / "foreign",
                             status=2), "foreign", words)


@pytest.mark.long
def test_other_expected_values_are_foreign(steps, tmp_path):
    for index in range(2):
        (tmp_path / "host.txt").write_text(f"{index}\n" * 256)
        cldiverge("replay", steps, "--expect", "scale:0=host.txt", "--shard",
                  f"{index}/2", "--results", "part.%r", cwd=tmp_path)
    assert_trouble(cldiverge("combine", "part.0", "part.1", cwd=tmp_path,
                             status=2), "other options")


@pytest.mark.long
def test_other_captures_and_devices_are_foreign(steps, parts, tmp_path,
                                                oclgrind):
    other = record_kernels(tmp_path, KERNELS, "steady*7")
    elsewhere = [steps, "--icd", oclgrind.icd]
    for arguments, words in (([other], "other captures"),
                             (elsewhere, "another device")):
        _, last = save_shards(tmp_path, 2, *arguments, *CHANGE)
        assert_trouble(cldiverge("combine", parts[0], last, status=2), words)


def test_other_files_are_neither_read_nor_replaced(steps, parts, tmp_path):
    assert_trouble(cldiverge("combine", steps, status=2), "--results")
    assert_trouble(cldiverge("replay", steps, "--results", steps, status=2),
                   "exists")
    (tmp_path / "cut").write_bytes(parts[1].read_bytes()[:-40])
    assert_trouble(cldiverge("combine", parts[0], tmp_path / "cut", status=2),
                   "damaged")


def test_a_build_with_other_fields_is_refused(parts, tmp_path):
    magic, version, rest = parts[1].read_bytes()[:-16].split(b"\n", 2)
    changed = b"\n".join([magic, version, bytes(16) + rest[16:]])
    (tmp_path / "other").write_bytes(changed + digest(changed))
    assert_trouble(cldiverge("combine", parts[0], tmp_path / "other",
                             status=2), "another version")


@pytest.mark.long
def test_damage_behind_a_good_digest_does_no_harm(parts, tmp_path):
    data = parts[1].read_bytes()[:-16]
    for at in range(0, len(data), 3):
        changed = data[:at] + bytes([0 if data[at] else 3]) + data[at + 1:]
        (tmp_path / "bad").write_bytes(changed + digest(changed))
        cldiverge("combine", parts[0], tmp_path / "bad", "-v", status=(1, 2))


@pytest.mark.parametrize("shard", ["2/2", "0/0", "1", "-1/2", "1/2x"])
def test_bad_shards(shard):
    assert_trouble(cldiverge("replay", "run.db", "--shard", shard, status=2),
                   "--shard", shard)
