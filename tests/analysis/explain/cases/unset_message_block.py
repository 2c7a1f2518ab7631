# A short key fills only the start of the block that is hashed.
# cause: uninitialized-memory
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
typedef union {
    uchar bytes[32];
    uint words[8];
} Block;

static uint digest(const Block *block, uint h)
{
    for (int i = 0; i < 8; i++) {
        h ^= rotate(block->words[i] * 0xcc9e2d51u, 15u) * 0x1b873593u; // <-
        h = rotate(h, 13u) * 5 + 0xe6546b64u;
    }
    return h ^ h >> 16;
}

kernel void hash_keys(global const uchar *text, global const int *starts,
                      global uint *hashes)
{
    int key = get_global_id(0), length = starts[key + 1] - starts[key];
    Block block; // <-
    for (int i = 0; i < length; i++)
        block.bytes[i] = text[starts[key] + i];
    block.bytes[length] = 0x80;
    hashes[key] = digest(&block, length); // <-
}
""")
starts = np.append(0, uniform(256, 20, 32, np.int32).cumsum()).astype("i4")
hashes = app.empty(4 * 256)
app.run("hash_keys", (256,), (32,),
        app.buffer(uniform(starts[-1], 97, 123, np.uint8)),
        app.buffer(starts), hashes)
app.read(hashes)
