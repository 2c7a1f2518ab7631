# Shifts wrap, a ring is read as it is filled, and one winner is ever stored.
# cause: none
# sides: pocl>intel
import numpy as np

from host import App, uniform

app = App("""\
#define ROL(x, n) ((x) << (n) | (x) >> (32 - (n)))
#define W(t) w[(t) & 15]

static uint compress(constant uint *header, uint nonce)
{
    uint w[16], a = 0x67452301, b = 0xefcdab89, c = 0x98badcfe;
    for (int t = 0; t < 40; t++) {
        uint word = t < 15 ? header[t] : t == 15 ? nonce :
                    W(t - 3) ^ W(t - 8) ^ W(t - 14) ^ W(t);
        W(t) = as_uint(as_uchar4(word).wzyx);
        uint next = ROL(a, t) + bitselect(b, c, a) + W(t) + 0x5a827999;
        c = ROL(b, c);
        b = a;
        a = next;
    }
    return a ^ b;
}

kernel void lowest(constant uint *header, volatile global uint *best)
{
    atomic_min(best, compress(header, get_global_id(0)));
}

kernel void winner(constant uint *header, global uint *best)
{
    if (compress(header, get_global_id(0)) == best[0])
        best[1] = get_global_id(0);
}
""")
header = app.buffer(uniform(15, 0, 2**32, np.uint32))
best = app.buffer(np.full(2, 2**32 - 1, np.uint32))
for name in "lowest", "winner":
    app.run(name, (1024,), (64,), header, best, global_offset=(3000000,))
app.read(best)
