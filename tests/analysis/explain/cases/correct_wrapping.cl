// Generators, hashes, packing and discarded values overflow on purpose.
// cause: none
// sides: pocl
// steps: empty:256 count:256 run:k:256:64:b0,b1 read:0
int next(int *seed)
{
	*seed = *seed * 1103515245 + 12345;
	return *seed >> 16 & 0x7fff;
}
kernel void k(global int *out, global const int *in)
{
	int i = get_global_id(0);
	int seed = in[i], hash = 7, d = in[i] % 4;
	uint bits = in[i], n = i % 32, gap = bits - 50u;
	for (int j = 0; j < 20; j++)
		hash = 31 * hash + in[j];
	int sum = next(&seed) + next(&seed);
	sum += (uint)(in[i] * 73856093 ^ in[i] * 19349663) % 1000;
	sum += select(0, 100 / d, d != 0);
	sum += (bits << n | bits >> (32 - n)) % 7;
	sum += (bits & 1u << i) != 0;
	sum += (int)sqrt((float)(gap * gap)) + (n - 3 + 10) % 10;
	long product = in[i] * 5000000000L;
	int low = product, high = product >> 32;
	out[i] = sum + (hash & 255) + low / 1024 + high / 1024;
}
