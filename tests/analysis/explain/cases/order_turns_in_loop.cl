// All work-items append the same numbers, so their ids do not matter. But vectorised
// work-items take turns in the loop, where others each finish it first.
// cause: execution-order
// sides: oclgrind>intel
// steps: empty:256 zeros:1 run:k:64:64:b0,b1 read:1 read:0
__attribute__((intel_vec_len_hint(8)))
kernel void k(global int *list, global int *length)
{
	for (int i = 0; i < 4; i++)
		list[atomic_inc(length)] = 100 * i; // <-
}
