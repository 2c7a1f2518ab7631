# record-on: intel
# explain: --expect winner=want.npy --kernel final_round
# truth: final_round holds a candidate's position in a variable of the element
#   type, uchar (line 17), so positions above 255 lose their upper bits.
# causes: undefined-operation
# line: 17
# source: https://github.com/boostorg/compute/commit/06124180dc052afb45d4c5a0d8bab8b2f6c8d3d1  # noqa: E501
import numpy as np

from host import build, check, down, empty, expect, mend, q, rng, u32, up

SRC = r"""
typedef ELEMENT item;
__kernel void first_round(__global item *top, __global uint *top_at,
                          __global const item *data, uint span) {
    uint g = get_global_id(0), at = g * span;
    for (uint i = at + 1; i < (g + 1) * span; i++)
        if (data[i] > data[at]) at = i;
    top[g] = data[at];
    top_at[g] = at;
}
__kernel void final_round(__global uint *winner, __global const item *top,
                          __global const uint *top_at, uint count) {
    uint series = get_global_id(0), first = series * count;
    item best = top[first];
    uint best_at = top_at[first];
    for (uint i = first + 1; i < first + count; i++) {
        item rival = top[i];
        item rival_at = top_at[i];
        best_at = rival > best ? rival_at : best_at;
        best = max(best, rival);
    }
    winner[series] = best_at;
}
""".lstrip("\n")
prg = build(mend(SRC, "item rival_at", "uint rival_at"), "-DELEMENT=uchar")
series, count, span = 4, 32, 40
data = rng.normal(100, 25, (series, count * span)).clip(0, 255)
data = data.astype(np.uint8)
want = expect(data.argmax(1) + np.arange(series) * count * span, u32)
top, top_at = empty(series * count), empty(series * count * 4)
winner = empty(series * 4)
prg.first_round(q, (series * count,), None, top, top_at, up(data), u32(span))
prg.final_round(q, (series,), None, winner, top, top_at, u32(count))
check(down(winner, series, u32), want)
