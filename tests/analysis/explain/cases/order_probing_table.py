# Keys that collide in a hash table take its slots in the order of arrival.
# cause: execution-order
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
#define SLOTS 4096
#define EMPTY 0u

static uint claim(volatile global uint *table, uint key)
{
    uint slot = key * 2654435761u >> 20;
    for (;; slot = (slot + 1) % SLOTS) {
        uint was = atomic_cmpxchg(table + slot, EMPTY, key); // <-
        if (was == EMPTY || was == key)
            return slot;
    }
}

kernel void count_kmers(global const uchar *bases, global uint *table,
                        global uint *counts)
{
    uint key = 1;
    for (int i = 0; i < 11; i++)
        key = key << 2 | bases[get_global_id(0) + i];
    atomic_inc(counts + claim(table, key)); // <-
}
""")
table, counts = (app.buffer(np.zeros(4096, np.uint32)) for _ in range(2))
app.run("count_kmers", (2560,), (64,),
        app.buffer(uniform(2570, 0, 4, np.uint8)), table, counts)
app.read(table)
app.read(counts)
