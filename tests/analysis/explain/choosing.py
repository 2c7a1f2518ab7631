"""A pyopencl application whose host does something else in each of two runs.

Usage: choosing.py SCENARIO a|b
"""

import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

sys.path.insert(0, str(Path(__file__).parent / "cases"))
from host import App, local, uniform  # noqa: E402

IS_B = sys.argv[2] == "b"
N = 256
SCALE = """\
kernel void scale(global const float *in, global float *out, float gain, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    float x = in[i] * gain;
#if MODE == 2
    x += 0.5f;
#endif
    out[i] = x;
}
kernel void square(global float *data)
{
    data[get_global_id(0)] *= data[get_global_id(0)];
}
kernel void square_twice(global float *data)
{
    data[get_global_id(0)] *= 2 * data[get_global_id(0)];
}
"""
SUM = """\
kernel void sum(global const float *in, global float *out, local float *part,
                int n)
{
    int l = get_local_id(0);
    part[l] = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        part[l] += in[i];
    for (int step = get_local_size(0) / 2; step; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < step)
            part[l] += part[l + step];
    }
    if (!l)
        out[get_group_id(0)] = part[0];
}
"""


def pick(a, b):
    return b if IS_B else a


def zeros(app, count=N):
    return app.buffer(np.zeros(count, np.float32))


def scale(source=SCALE, flags="-DMODE=1", size=N, group=32, gain=2.0,
          data=None, then=()):
    app = App(source, flags)
    out = zeros(app)
    app.run("scale", (size,), (group,),
            app.buffer(uniform(N) if data is None else data), out, gain, N)
    for name in then:
        app.run(name, (N,), None, out)
    app.read(out)


def total(app, group, groups, data):
    out = zeros(app, groups)
    app.run("sum", (group * groups,), (group,), app.buffer(data), out,
            local(4 * group), len(data))
    return app.read(out).view(np.float32)


def same():
    scale()


def define():
    scale(flags=pick("-DMODE=1 -DTUNE=4", "-DMODE=2 -DTUNE=8"),
          group=pick(32, 64), then=["square"])


def source():
    edited = SCALE.replace("out[i] = x", "out[i] = -x").replace(
        "return;", "return; // The range is rounded up.")
    scale(pick(SCALE, "// Generated.\n" + edited))


def argument():
    scale(gain=pick(2.0, 2.5), group=pick(32, 64))


def short_range():
    scale(size=pick(N, N - 32))


def upload():
    data = uniform(N)
    data[7] += pick(0, 1)
    scale(data=data, flags=pick("-DMODE=1", "-DMODE=3"))


def other_kernel():
    scale(then=[pick("square", "square_twice")])


def skipped_launch():
    scale(then=pick(["square"], []))


def harmless_choices():
    scale(flags=pick("-DMODE=1", "-DMODE=3"), group=pick(32, 64))


def tuned_sum():
    total(App(SUM), pick(64, 8), 1, uniform(5000))


def partial_sums():
    total(App(SUM), pick(64, 8), 4, uniform(5000))


def more_partial_sums():
    total(App(SUM), pick(16, 32), pick(4, 6), uniform(5000))


def odd_group():
    """The tree sum needs a power of two."""
    total(App(SUM), pick(16, 24), pick(4, 6), uniform(5000))


def stale_count():
    """The second stage adds as many partial sums as A has."""
    app, groups = App(SUM), pick(8, 12)
    parts, out = zeros(app, groups), zeros(app, 1)
    app.run("sum", (16 * groups,), (16,), app.buffer(uniform(5000)), parts,
            local(64), 5000)
    app.run("sum", (16,), (16,), parts, out, local(64), 8)
    app.read(out)


def in_pieces():
    app, pieces = App(SCALE), pick(1, 2)
    data = app.buffer(uniform(N))
    for piece in range(pieces):
        app.run("square", (N // pieces,), None, data,
                global_offset=(piece * N // pieces,))
    app.read(data)


def from_read():
    """The host makes a large difference of a slight one."""
    app = App(SUM + SCALE)
    bits = total(app, pick(64, 2), 1, uniform(5000)).view(np.uint32)[0]
    out = zeros(app)
    app.run("scale", (N,), None,
            app.buffer(np.full(N, bits % 1000, np.float32)), out, 1.0, N)
    app.read(out)


def other_layout():
    """Each host knows whether its matrix is stored by rows or by columns."""
    app = App("""\
kernel void k(global const float *in, global float *out)
{
    int i = get_global_id(0);
    out[BY_ROWS ? i : i % 16 * 16 + i / 16] = 2 * in[i];
}
""", pick("-DBY_ROWS=1", "-DBY_ROWS=0"))
    out = zeros(app)
    app.run("k", (N,), None, app.buffer(uniform(N)), out)
    app.read(out)


def longer_iteration():
    """The host takes one more step after a slightly different sum."""
    app = App(SUM + SCALE)
    total(app, pick(64, 2), 1, uniform(5000))
    data = app.buffer(uniform(N))
    for _ in range(pick(1, 2)):
        app.run("square", (N,), None, data)
    app.read(data)


def flag():
    app = App("""\
kernel void k(global const float *in, global float *out)
{
    out[get_global_id(0)] = in[get_global_id(0)] + 16777217.0 - 16777216.0;
}
""", pick("-DTUNE=1", "-DTUNE=2 -cl-single-precision-constant"))
    out = zeros(app)
    app.run("k", (N,), None, app.buffer(uniform(N)), out)
    app.read(out)


def device():
    """The choices are innocent, and the devices' sin() differs."""
    app = App("""\
kernel void k(global const float *in, global float *out)
{
    out[get_global_id(0)] = sin(in[get_global_id(0)]);
}
""", pick("-DTUNE=1", "-DTUNE=2"))
    out = zeros(app)
    app.run("k", (N,), None, app.buffer(uniform(N, 0, 9)), out)
    app.read(out)


def exposed_race():
    text = SUM.replace("barrier(CLK_LOCAL_MEM_FENCE);", "")
    total(App(pick(SUM, text)), 64, 1, uniform(5000))


def crash():
    app = App("""\
kernel void k(global float *out, long stride)
{
    out[get_global_id(0) * stride] = 1;
}
""")
    out = zeros(app)
    app.run("k", (N,), None, out, np.int64(pick(1, 1 << 40)))
    app.read(out)


def refused_launch():
    app = App(SCALE)
    out = app.buffer(uniform(N))
    try:
        app.run("square", (N,), (pick(32, 33),), out)
    except cl.Error:
        pass
    app.read(out)


globals()[sys.argv[1]]()
