"""What the programs of every batch share. bug_reports.py describes them."""
import sys

import numpy as np
import pyopencl as cl

FIXED = "fixed" in sys.argv[1:]
dev = cl.get_platforms()[0].get_devices()[0]
ctx = cl.Context([dev])
q = cl.CommandQueue(ctx)
mf = cl.mem_flags
rng = np.random.default_rng(7)
i32, u32, f32 = np.int32, np.uint32, np.float32


def build(source, options=""):
    return cl.Program(ctx, source).build(options)


def up(a, flags=mf.READ_WRITE):
    a = np.ascontiguousarray(a)
    return cl.Buffer(ctx, flags | mf.COPY_HOST_PTR, hostbuf=a)


def empty(nbytes):
    return cl.Buffer(ctx, mf.READ_WRITE, nbytes)


def down(buf, shape, dtype):
    a = np.empty(shape, dtype)
    cl.enqueue_copy(q, a, buf)
    return a


def ceil_to(n, m):
    return (n + m - 1) // m * m


def mend(text, old, new):
    assert old in text
    return text.replace(old, new) if FIXED else text


def expect(want, dtype):
    """Saves the reference for --expect, and returns it."""
    want = np.ascontiguousarray(want, dtype)
    np.save("want.npy", want.ravel())
    return want


def check(got, want, tol=0.0):
    bad = ~(np.abs(got.astype(np.float64) - want) <= tol)
    print("WRONG %d of %d" % (bad.sum(), bad.size) if bad.any() else "OK")
