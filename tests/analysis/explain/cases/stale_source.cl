// The cached binary is of an older source.
// cause: stale-binary
// before: -DOLD save:old.bin
// steps: load:old.bin empty:256 floats:256 run:k:256:64:b0,b1 read:0
// options: --source {source}
#ifdef OLD
#define GAIN 2
#else
#define GAIN 3
#endif
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	out[i] = GAIN * in[i];
}
