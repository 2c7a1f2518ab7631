# Neighbours count in the bytes of one local word, which is then read whole.
# cause: none
# sides: pocl>intel
import numpy as np

from host import App, uniform

app = App("""\
#define BINS 16
#define ITEMS 32

kernel void histogram(global const uchar *data, int each, global uint *bins)
{
    local uint words[BINS * ITEMS / 4];
    local uchar *mine = (local uchar *)words + get_local_id(0);
    int l = get_local_id(0);
    for (int b = 0; b < BINS; b++)
        mine[b * ITEMS] = 0;
    global const uchar *at = data + get_global_id(0) * each, *end = at + each;
    while (at != end)
        mine[(*at++ >> 4) * ITEMS]++;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = 0;
    if (l < BINS)
        for (int i = 0; i < ITEMS / 4; i++) {
            uint4 four = convert_uint4(as_uchar4(words[l * ITEMS / 4 + i]));
            sum += four.x + four.y + four.z + four.w;
        }
    if (sum)
        atomic_add(bins + l, sum);
}
""")
bins = app.buffer(np.zeros(16, np.uint32))
app.run("histogram", (256,), (32,),
        app.buffer(uniform(256 * 50, 0, 256, np.uint8)), 50, bins)
app.read(bins)
