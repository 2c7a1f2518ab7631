# Too many words are searched. Another layout of the keys would hide that.
# cause: unexplained
# options: --expect hits={folder}/want.npy
# sides: pocl
import numpy as np

from host import App

app = App("""\
kernel void search(global int *hits, global const uint *keys)
{
    int i = get_global_id(0), found = 0;
    for (uint word = 1; word < 64; word++)
        found += word == keys[i];
    hits[i] = found + 1;
}
""")
hits = app.buffer(np.zeros(6, np.int32))
keys = np.uint32([3, 7, 9, 50, 60, 90])
app.run("search", (6,), None, hits, app.buffer(keys))
np.save("want.npy", np.int32([2, 2, 2, 1, 1, 1]))
