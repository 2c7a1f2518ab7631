# The fallback for old compilers rounds an average down, the built-in up.
# cause: device-macro
# sides: pocl>oclgrind
import numpy as np

from host import App, uniform

app = App("""\
#ifdef __ENDIAN_LITTLE__
#define ALPHA(p) (p).w
#else
#define ALPHA(p) (p).x
#endif
#if defined(__clang_major__) && defined(__x86_64__) // <-
#define AVERAGE(a, b) rhadd(a, b) // <-
#else
#define AVERAGE(a, b) (((a) >> (uchar)1) + ((b) >> (uchar)1)) // <-
#endif
#if __OPENCL_VERSION__ >= 200
#define UNROLL _Pragma("unroll")
#else
#define UNROLL
#endif

kernel void deinterlace(global const uchar4 *field, global uchar4 *frame)
{
    int x = get_global_id(0), y = get_global_id(1), w = get_global_size(0);
    UNROLL
    for (int odd = 0; odd < 2; odd++) {
        uchar4 a = field[y * w + x], b = field[(y + odd) * w + x];
        uchar4 p = odd ? AVERAGE(a, b) : a; // <-
        ALPHA(p) = 255;
        frame[(2 * y + odd) * w + x] = p;
    }
}
""")
frame = app.empty(4 * 32 * 32)
app.run("deinterlace", (32, 16), (8, 8),
        app.buffer(uniform((17, 32, 4), 0, 256, np.uint8)), frame)
app.read(frame)
