"""SVM and Intel's unified shared memory."""

import pytest

import harness
from recording import (advanced, counting, digest, digests, only_on,
                       record_unnoticed)

DEFAULT = harness.DEFAULT_RUNTIME
SVM = [(DEFAULT, "coarse"), (DEFAULT, "fine"), ("intel", "coarse")]
USM = [("intel", "usm-host"), ("intel", "usm-device"), ("intel", "usm-shared"),
       ("pocl7", "usm-device")]


def kinds(*cases):
    return pytest.mark.parametrize("runtime, kind", dict.fromkeys(cases))


@kinds(*SVM, *USM)
def test_an_interior_pointer(scenario, kind):
    capture = scenario("pointers", "interior", kind)
    capture.assert_faithful(2)
    changed = advanced(counting())
    changed[10:26] = counting(1000, 16)
    changed[32:48] = 7
    assert capture.inputs() == digests(counting(), changed)
    assert capture.rows("SELECT kind, access_offset FROM argument "
                        "ORDER BY owner") == [("pointer", 0), ("pointer", 12)]


@kinds(SVM[0], USM[1])
def test_aliases_null_and_a_negative_index(scenario, kind):
    capture = scenario("pointers", "aliased", kind)
    capture.assert_faithful(1)
    expected = counting()
    expected[5] = 91 * 3 + 1
    assert capture.outputs() == [digest(expected)]


@kinds(SVM[0], USM[1])
def test_a_freed_address_is_used_again(scenario, kind):
    capture = scenario("pointers", "reallocated", kind)
    capture.assert_faithful(4)
    assert len(set(capture.accesses("memory"))) == 4


@pytest.mark.parametrize("runtime, kind, name", [
    (DEFAULT, "coarse", "list-listed"),
    (DEFAULT, "coarse", "list-unannounced"),
    ("intel", "fine", "list-unannounced"),
    ("intel", "usm-device", "list-flagged"),
    ("intel", "usm-shared", "list-flagged"),
    ("pocl7", "usm-host", "list-listed"),
])
def test_a_list_across_allocations(scenario, kind, name):
    capture = scenario("pointers", name, kind)
    assert len(set(capture.accesses("memory"))) == 6
    last = counting(200)
    last[2:130] *= 9
    assert digest(last) in capture.outputs()
    capture.assert_faithful(2)


@kinds(SVM[0], USM[2])
def test_a_pointer_inside_a_value(scenario, kind):
    scenario("pointers", "inside-value", kind).assert_faithful(1)


@kinds(SVM[0])
def test_a_pointer_inside_a_buffer_that_does_not_change(scenario, kind):
    capture = scenario("pointers", "inside-buffer", kind)
    assert capture.outputs()[2::3] == digests(counting() * 3, counting() * 9)
    capture.assert_faithful(2)


@kinds(*SVM)
def test_maps_a_buffer_over_svm_and_a_queued_free(scenario, kind):
    capture = scenario("pointers", "mapped", kind)
    capture.assert_faithful(3)
    assert capture.inputs() == [
        digest(advanced(counting(), times)) for times in range(3)]


@kinds(*SVM[:2], USM[0])
def test_memory_reused_right_after_a_gated_launch(scenario, kind):
    capture = scenario("pointers", "gated", kind)
    assert capture.outputs() == [digest(advanced(counting()))]
    capture.assert_replays(1)


@kinds(("intel", "system"), ("pocl7", "system"))
def test_pointers_from_malloc_are_skipped(scenario, kind):
    capture = scenario("pointers", "aliased", kind)
    assert capture.verdicts() == ["skipped"]
    assert "pointer" in capture.launches("reason")[0]


@kinds(SVM[0], USM[0])
def test_a_gated_launch_keeps_only_what_it_can_reach(scenario, kind):
    capture = scenario("pointers", "gated-among-others", kind)
    assert capture.accesses("width") == [8, counting().nbytes]
    assert capture.outputs()[1] == digest(counting() * 3)
    capture.assert_faithful(1)


@kinds(("pocl", "coarse"), ("intel", "coarse"), USM[0])
def test_a_host_pointer_inside_shared_memory_is_skipped(scenario, kind):
    capture = scenario("pointers", "foreign", kind)
    launch, = capture.replay(status=2)["launches"]
    assert launch["verdict"] == "skipped"
    assert "cannot be relocated" in launch["reason"]
    harness.cldiverge("diff", capture.path, capture.path, status=2)


@kinds(("intel", "system"), ("pocl7", "system"))
def test_a_host_pointer_in_a_value_or_a_buffer_is_skipped(scenario, kind):
    capture = scenario("pointers", "foreign-elsewhere", kind)
    assert capture.launches("state") == ["skipped"] * 4 + ["done"]


@kinds(SVM[0], ("intel", "fine"))
def test_host_addresses_that_no_kernel_follows(scenario, kind):
    scenario("pointers", "idle-addresses", kind).assert_faithful(2)


@only_on("pocl")
def test_the_address_of_a_buffer_cannot_be_compared(tmp_path, runtime):
    def record(name, *options):
        return record_unnoticed(tmp_path / name, harness.program("pointers"),
                                "buffer-address", "coarse", *options,
                                runtime=runtime)

    def diff(other, status):
        report = harness.cldiverge("diff", capture.path, other.path, "--json",
                                   status=status).json
        return [launch["verdict"] for launch in report["launches"]]

    capture = record("a.db")
    tie, ignore, follow = capture.replay(status=2)["launches"]
    assert "addresses of buffers" in tie["reason"]
    assert ignore["verdict"] == "identical"
    assert "cannot be relocated" in follow["reason"]
    harness.cldiverge("explain", capture.path, "--kernel", "follow",
                      on=runtime, status=2)
    for factor in 5, 0:
        assert capture.verdicts("--add-flags", f"-DFACTOR={factor}") == [
            "diverged", "diverged", "skipped"]
    assert diff(record("b.db", "-DFACTOR=3"), 2) == [
        "skipped", "identical", "identical"]
    assert diff(record("c.db", "-DFACTOR=5"), 1)[:2] == ["diverged"] * 2


FOLLOWING = {
    "typedef": "typedef global int *ref;\n"
               "kernel void k(global void *p) { *((global ref *)p)[0] = 1; }",
    "macro": "#define REF global int *\nstruct s { REF to; };\n"
             "kernel void k(global struct s *p) { *p->to = 1; }",
    "two-stars": "kernel void k(global void *p) "
                 "{ **(global int *global *)p = 1; }",
    "union": "union __attribute__((aligned(8))) u {\n"
             "  ulong n; global int *restrict to[1]; };\n"
             "kernel void k(global union u *p) { *p[0].to[0] = 1; }",
    "integer": "kernel void k(global ulong *p) { *(global int *)p[0] = 1; }",
    "integer-member": "typedef size_t address; struct s { address at; };\n"
                      "kernel void k(global struct s *p) "
                      "{ *(global int *)(p->at + 4) = 1; }",
    "attribute": "typedef struct { global int *to __attribute__((aligned(8)));"
                 " } s;\n#define G global\n"
                 "kernel void k(G s *p) { *p->to = 1; }",
    "rows": "struct s { global int (*to)[4]; };\n"
            "kernel void k(struct s global *p) { p->to[1][0] = 1; }",
    "member-macro": "#define FIELD(name) global int *name;\n"
                    "struct s { FIELD(to) };\n"
                    "kernel void k(global struct s *p) { *p->to = 1; }",
    "beside-c++": "#ifdef __cplusplus\nclass c;\n#else\n"
                  "struct s { global int *to; };\n#endif\n"
                  "kernel void k(global struct s *p) { *p->to = 1; }",
    "nested": "typedef struct { global int *to; } s; struct t { s one; };\n"
              "kernel void k(global struct t *p) { *p->one.to = 1; }",
}
NOT_FOLLOWING = {
    "products": "/** a ** b */ struct s { int a[1 * 2], b; };\n"
                "int f(struct s v) { int n = v.b, b = n * n; return n * b; }\n"
                "kernel void k(global struct s *p) // int **q;\n"
                "{ p->b = f(*p) * *p->a; }",
    "unused-member": "struct s { global int *to; int n; };\n"
                     "kernel void k(global struct s *p) { p->n = 1; }",
    "private-struct": "typedef struct View { global long *at; } View;\n"
                      "void clear(const View *v) { v->at[1] = 0; }\n"
                      "kernel void k(global long *p) "
                      "{ View v = {p}; clear(&v); }",
    "parameter-type": "typedef global long *ref;\n"
                      "#define REF(type) global type *\n"
                      "void clear(REF(long) p) { p[1] = 0; }\n"
                      "kernel void k(ref p) { ref q = p; clear(q); }",
    "for-c++": "#ifndef __cplusplus\n#if 1\n#endif\n#else\n"
               "typedef T *iterator; iterator *begin();\n#endif\n"
               "kernel void k(global long *p) { p[1] = 0; }",
    "pointer-casts": "kernel void k(global ulong *p) { *(global int *)"
                     "((global char *)p + 8) = *(global int *)&p[1]; }",
}


@pytest.mark.parametrize("name", [*FOLLOWING, *NOT_FOLLOWING])
def test_which_sources_may_follow_a_host_address(scenario, name):
    source = {**FOLLOWING, **NOT_FOLLOWING}[name]
    capture = scenario("pointers", "given-an-address", source)
    assert capture.launches("state") == [
        "skipped" if name in FOLLOWING else "done"]


def test_a_host_address_in_a_packed_struct(scenario):
    source = ("struct __attribute__((packed)) s { char c; global int *to; };"
              "kernel void k(global struct s *p) { *p->to = 1; }")
    capture = scenario("pointers", "given-an-address", source, 1)
    assert capture.launches("state") == ["skipped"]


@only_on("intel")
@pytest.mark.parametrize("body, state", [
    ("ulong at = p[0]; *(global int *)(at + 4) = 1;", "skipped"),
    ("*(global int *)p[0] = 1;", "skipped"),
    ("*(global int *)((global char *)p + 8) = *(global int *)&p[1];", "done"),
], ids=["variable", "element", "pointers"])
def test_with_system_svm_a_cast_of_an_integer_is_enough(scenario, body, state):
    source = f"kernel void k(global ulong *p) {{ {body} }}"
    capture = scenario("pointers", "given-an-address", source)
    assert capture.launches("state") == [state]


@kinds(SVM[0], SVM[2])
def test_pointers_between_buffers_over_svm(scenario, kind):
    scenario("pointers", "buffers-over-svm", kind).assert_faithful(2)
