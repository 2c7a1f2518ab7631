"""What the cases that are pyopencl applications have in common."""

import numpy as np
import pyopencl as cl

RANDOM = np.random.RandomState(1)
SCALARS = {int: np.int32, float: np.float32}


def uniform(shape, low=0, high=1, dtype=np.float32):
    return RANDOM.uniform(low, high, shape).astype(dtype)


def local(size):
    return cl.LocalMemory(size)


class App:
    def __init__(self, source, flags=""):
        self.context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
        self.queue = self.new_queue()
        self.program = cl.Program(self.context, source).build(flags)

    def new_queue(self, out_of_order=False):
        mode = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
        return cl.CommandQueue(self.context, properties=mode * out_of_order)

    def buffer(self, array):
        return cl.Buffer(self.context, cl.mem_flags.COPY_HOST_PTR,
                         hostbuf=array)

    def empty(self, size):
        return cl.Buffer(self.context, cl.mem_flags.READ_WRITE, size)

    def padded(self, array):
        """A buffer inside a larger one, so that straying harms nothing."""
        margin = bytes(4096)
        whole = self.buffer(margin + array.tobytes() + margin)
        return whole.get_sub_region(len(margin), array.nbytes)

    def image(self, width, height, pixels=None):
        """Of four floats a pixel."""
        form = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
        flags = (cl.mem_flags.READ_WRITE if pixels is None else
                 cl.mem_flags.COPY_HOST_PTR)
        return cl.Image(self.context, flags, form, (width, height),
                        hostbuf=pixels)

    def run(self, name, size, group, *arguments, queue=None, **options):
        arguments = [SCALARS.get(type(each), lambda same: same)(each)
                     for each in arguments]
        return cl.Kernel(self.program, name)(queue or self.queue, size, group,
                                             *arguments, **options)

    def read(self, buffer, size=None, queue=None, **options):
        data = np.empty(size or buffer.size, np.uint8)
        cl.enqueue_copy(queue or self.queue, data, buffer, **options)
        return data
