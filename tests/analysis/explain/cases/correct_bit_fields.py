# Each pass replaces one field of unset words, until all bits have been set.
# cause: none
# sides: pocl
from host import App, uniform

app = App("""\
static uint insert(uint word, uint value, int at, int bits)
{
    uint mask = ((1u << bits) - 1) << at;
    return (word & ~mask) | (value << at & mask);
}

kernel void pack(global const float *plane, global uint *rgb10a2, int at,
                 int bits)
{
    size_t i = get_global_id(0);
    uint level = convert_uint_sat_rte(plane[i] * ((1 << bits) - 1));
    rgb10a2[i] = insert(rgb10a2[i], level, at, bits);
}
""")
packed = app.empty(4 * 1024)
for at, bits in (0, 10), (10, 10), (20, 10), (30, 2):
    app.run("pack", (1024,), (64,), app.buffer(uniform(1024)), packed, at,
            bits)
app.read(packed)
