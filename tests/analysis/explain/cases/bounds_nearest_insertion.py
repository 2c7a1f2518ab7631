# A list of the nearest points shifts its last entry out, past the array's end.
# cause: out-of-bounds
# sides: pocl
import numpy as np

from host import App, uniform

app = App("""\
#define K 6
typedef struct {
    int distance, index;
} Match;

static void insert(Match *best, Match fresh)
{
    int at = K;
    while (at > 0 && best[at - 1].distance > fresh.distance) {
        best[at] = best[at - 1]; // <-
        at--;
    }
    if (at < K)
        best[at] = fresh;
}

kernel void nearest(global const uint4 *queries, global const uint4 *train,
                    int n, global int *found)
{
    Match best[K];
    for (int k = 0; k < K; k++)
        best[k] = (Match){INT_MAX, -1};
    uint4 mine = queries[get_global_id(0)];
    for (int i = 0; i < n; i++) {
        uint4 bits = popcount(mine ^ train[i]);
        insert(best, (Match){bits.x + bits.y + bits.z + bits.w, i}); // <-
    }
    for (int k = 0; k < K; k++)
        found[K * get_global_id(0) + k] = best[k].index;
}
""")
found = app.empty(4 * 6 * 64)
app.run("nearest", (64,), (16,),
        app.buffer(uniform(256, 0, 2**32, np.uint32)),
        app.buffer(uniform(160, 0, 2**32, np.uint32)), 40, found)
app.read(found)
