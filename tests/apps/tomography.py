"""silx: projects a picture and reconstructs it, into the file argv[1]."""

import sys
import zlib

import numpy as np
import pyopencl as cl
from silx.opencl.backprojection import Backprojection
from silx.opencl.projection import Projection

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
picture = np.random.RandomState(1).rand(64, 64).astype(np.float32)
sinogram = Projection(picture.shape, 32, ctx=context).projection(picture)
result = Backprojection(sinogram.shape, ctx=context).backprojection(sinogram)
np.save(sys.argv[1], result)
print(zlib.crc32(result.tobytes()))
