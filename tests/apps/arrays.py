"""PyOpenCL's own kernels: included headers, complex numbers, a reduction."""

import zlib

import numpy as np
import pyopencl as cl
from pyopencl import array, clmath, clrandom

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
noise = clrandom.PhiloxGenerator(context, seed=7).uniform(
    queue, 2048, np.float32)
turned = clmath.cos(noise).astype(np.complex64) * np.complex64(2 - 1j)
print(zlib.crc32(turned.get()), array.sum(noise).get())
