"""The checked build reports each marked line, and no other."""

import re

import numpy as np
import pytest

from tracing import Case, zeros

RUNTIMES = ["oclgrind", pytest.param("pocl", marks=pytest.mark.long),
            pytest.param("intel", marks=pytest.mark.long)]

ACCESSES = """
typedef struct { int head[4]; int tail[4]; } pair;
constant int table[4] = {1, 2, 3, 4};
int peek(const int *row, int i) { return row[i]; } // bounds
int far(global const int *p, int i) { return *(p + i); } // bounds
global int *middle(global int *p) { return p + 32; }
kernel void k(global int *out, global const int *in, local int *shared)
{
    local int tile[4][4];
    int i = get_global_id(0), last = i == 63, own[4] = {0}, sum = 0;
    pair two = {{0}, {0}};

    if (i < 16)
        tile[i / 4][i % 4] = i;
    shared[i + last] = i; // bounds
    barrier(CLK_LOCAL_MEM_FENCE);
    own[4 * last] += 0; // bounds
    sum += table[last ? 4 : 0]; // bounds
    sum += two.head[5 * last]; // index
    sum += tile[1][4 * last]; // index
    sum += tile[0][i % 16];
    sum += peek(own, -last) + far(in, i + 1);
    sum += vload4(i / 4, in + 1).x; // bounds
    global const char *bytes = (global const char *)in;
    sum += ((global const int *)(bytes + 1))[i / 8]; // alignment
    sum += middle(out)[-32 + i] * 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    event_t copied = async_work_group_copy(shared, in + 1, 64, 0); // bounds
    wait_group_events(1, &copied);
    if (last)
        atomic_add(&out[64], 0); // bounds
    out[i] = sum;
}
"""

ARITHMETIC = """
kernel void k(global int *out, global const int *in)
{
    int i = get_global_id(0), big = in[0], zero = in[1];
    uint sum = 0;
    uchar small = 255;
    short2 pair = 0;

    sum ^= (int)(big * 4.0f); // conversion
    sum ^= convert_uint2_rtn((float2)(1.0f, zero - 0.5f)).y; // conversion
    sum ^= (uint)(zero - 0.5f);
    sum ^= convert_int_sat(big * 4.0f);
    ushort narrow = big; // narrowing
    small++; // narrowing
    narrow -= 1; // narrowing
    pair += (short2)(30000);
    pair += pair; // overflow
    sum ^= big * 4; // overflow
    sum ^= (long)big * big * big; // overflow
    sum ^= (long)big * 4;
    ulong wide = (uint)big * 8u; // wrap
    sum ^= i / zero; // division
    sum ^= (big * -2) % (zero - 1); // division
    sum ^= 1u << (32 + zero); // shift
    sum ^= 1 << 40; // shift
    sum ^= mad24(big, 1, 1); // mul24
    sum ^= mul24(i, -3);
    sum ^= clamp(i, 5, zero); // limits
    sum ^= (int)smoothstep(1.0f, (float)zero, 0.5f); // limits
    out[i] = sum ^ narrow ^ small ^ pair.x ^ (int)(wide >> 40);
}
"""

AWKWARD = """
typedef struct __attribute__((packed)) { char tag; int value; } packed;
typedef struct { global int *at; float4 lanes[2]; } cursor;
enum { SIZE = 4 };
int next(int *state) { return *state += 2; }
int none(void) { return 1; }
int total(int values[SIZE], int n) { return(values[0] + values[n - 1]); }
int corner(local int (*rows)[SIZE]) { return rows[1][1] + (*rows)[2]; }
void advance(global int **p) { ++*p; }
kernel void k(global int *out, global int *in)
{
    local int tile[SIZE][SIZE];
    const int n = SIZE * 2;
    int i = get_global_id(0), state = i, list[n], sum = sizeof list[99];
    global int *before = in - 1, *walker = in, *either = i & 1 ? in : out;
    cursor c = {in, {(float4)(1), (float4)(2)}};
    uchar4 bytes = (uchar4)(1, 2, 3, i);
    ushort count = 0;

    tile[i / 4 % 4][i % 4] = 7;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uchar j = 0; j < n; j++, ++count)
        list[j] = j;
    state += next(&state);
    advance(&walker);
    c.lanes[i & 1].zw += c.lanes[none()].xy;
    bytes >>= 1;
    bytes.x += count--;
    sum += 0.5f * c.lanes[i & 1].w;
    switch (i & 3) {
    case SIZE - 2:
        sum -= before[1 + i] + walker[-1] + c.at[i] + either[i] * 0;
    }
    sum += ((global packed *)in)[i / 2].value & 1;
    sum += list[none() + 1] + total(list, n) + corner(tile) + *list;
    sum += vload3(i / 4, in).z + (int)vload_half(i, (global half *)in);
    vstore2((int2)(i), 1, list);
    __typeof__(in[i] + 1) same = clamp((int3)(i), 1, 9).z + list[3];
    out[i] = sum + state + bytes.w + bytes.x + count + same;
}
"""


def marks(source):
    return {(number, match[1])
            for number, line in enumerate(source.split("\n"), 1)
            if (match := re.search(r"// (\S+)$", line))}


def reported(answer):
    assert answer["outcome"] in ("same", "different"), answer["outcome"]
    return {(each["line"], each["kind"]) for each in answer["violations"]}


@pytest.mark.parametrize("on", RUNTIMES)
def test_accesses(tmp_path, on):
    case = Case(tmp_path, ACCESSES, zeros(dtype=np.int32),
                np.arange(64, dtype=np.int32), "local:256", items="64/64",
                on=on)
    answer = case.ask("checked")["checked"]
    assert reported(answer) == marks(ACCESSES)

    (far,) = (each for each in answer["violations"] if each["line"] == 5)
    assert far == dict(far, object="in", offset=256, size=256, item=63,
                       count=1, writes=False)


@pytest.mark.parametrize("on", RUNTIMES)
def test_arithmetic(tmp_path, on):
    case = Case(tmp_path, ARITHMETIC, zeros(dtype=np.int32),
                np.array([1 << 30, 0], np.int32), on=on)
    answer = case.ask("checked", "poisoned")
    assert reported(answer["checked"]) == marks(ARITHMETIC)
    assert answer["poisoned"]["outcome"] == "different"


@pytest.mark.long
@pytest.mark.parametrize("on, options", [
    ("pocl", "-cl-std=CL1.1"), ("pocl", ""), ("intel", ""),
    ("intel", "-cl-std=CL2.0"), ("intel", "-cl-std=CL3.0")])
def test_correct_code_is_unchanged(tmp_path, on, options):
    case = Case(tmp_path, AWKWARD, zeros(dtype=np.int32),
                np.arange(64, dtype=np.int32), items="64/64", on=on,
                options=options)
    answer = case.ask("poisoned")["poisoned"]
    assert reported(answer) == set()
    assert answer["outcome"] == "same"
