# record-on: pocl
# explain:
# truth: search stores only on a match (line 12) and the host never presets the
#   answer, so for a digest that no key has it reads never-written memory as
#   the index found.
# causes: uninitialized-memory unwritten-output
# line:
# source: https://github.com/vetter/shoc/commit/a194e8c2b7261a765a80a805c334c6dcb1a5b159  # noqa: E501
import numpy as np
import pyopencl as cl

from host import FIXED, build, check, down, empty, i32, q, u32

SRC = r"""
#define LETTERS 12
#define LENGTH 4
inline uint digest(int index) {
    uint h = 2166136261u;
    for (int k = 0; k < LENGTH; k++, index /= LETTERS)
        h = (h ^ ('a' + index % LETTERS)) * 16777619u;
    return h;
}
__kernel void search(__global int *found, uint target, int keys) {
    int first = get_global_id(0) * LETTERS;
    for (int i = first; i < min(first + LETTERS, keys); i++)
        if (digest(i) == target) *found = i;
}
""".lstrip("\n")
prg = build(SRC)


def digest(index):
    h = 2166136261
    for k in range(4):
        h = (h ^ (97 + index // 12 ** k % 12)) * 16777619 % 2 ** 32
    return h


answers = []
for target in digest(4321), digest(20000), 12345:
    found = empty(4)
    if FIXED:
        cl.enqueue_copy(q, found, i32([-1]))
    prg.search(q, (12 ** 3,), (64,), found, u32(target), i32(12 ** 4))
    answers.append(down(found, 1, i32)[0])
check(np.array(answers), [4321, 20000, -1])
