# record-on: pocl
# explain: --expect c=want.npy --kernel gemm_tn
# truth: The special kernel for transposed A has no variant for beta = 0, so it
#   multiplies the never-written C by zero (line 20); a NaN left in that memory
#   survives. Latent on CPUs in runs where the allocator returns clean memory.
# causes: uninitialized-memory
# line: 20
# source: https://github.com/clMathLibraries/clBLAS/issues/219
from host import build, check, down, empty, expect, f32, i32, mend, q, rng, up

SRC = r"""
#define T 8
#define BLEND(acc, old) (alpha * (acc) + beta * (old))
__kernel void mark_missing(__global float *table) {
    table[get_global_id(0)] = NAN;
}
__kernel void gemm_tn(__global float *c, __global const float *a,
                      __global const float *b, int m, int n, int k,
                      float alpha, float beta) {
    __local float sa[T][T], sb[T][T];
    int i = get_global_id(0), j = get_global_id(1);
    int li = get_local_id(0), lj = get_local_id(1);
    float acc = 0;
    for (int p = 0; p < k; p += T) {
        sa[li][lj] = a[i * k + p + lj];
        sb[lj][li] = b[j * k + p + li];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int s = 0; s < T; s++) acc += sa[li][s] * sb[lj][s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[j * m + i] = BLEND(acc, c[j * m + i]);
}
""".lstrip("\n")
prg = build(mend(SRC, "beta * (old)", "(beta == 0 ? 0 : beta * (old))"))
m, n, k = 32, 40, 24
a = rng.integers(-4, 5, (m, k)).astype(f32)
b = rng.integers(-4, 5, (n, k)).astype(f32)
want = expect(2 * b @ a.T, f32)
da, db = up(a), up(b)
table = empty(4 * m * n * 4)  # an earlier, unrelated step
prg.mark_missing(q, (4 * m * n,), None, table)
q.finish()
table.release()
c = empty(m * n * 4)
prg.gemm_tn(q, (m, n), (8, 8), c, da, db, i32(m), i32(n), i32(k),
            f32(2), f32(0))
check(down(c, (n, m), f32), want)
