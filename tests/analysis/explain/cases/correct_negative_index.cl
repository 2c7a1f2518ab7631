// Negative numbers pass through size_t, and -1 marks an index that is missing.
// cause: none
// sides: pocl
// steps: empty:256 count:256 run:k:256:64:b0,b1 read:0
kernel void k(global int *out, global const int *in)
{
	int left = get_group_id(0) * get_local_size(0) + get_local_id(0) - 2;
	ushort partner = in[get_global_id(0)] % 3 ? in[get_global_id(0)] / 2 : -1;
	int sum = in[clamp(left, 0, 255)];
	if (partner < 256)
		sum += in[partner];
	out[get_global_id(0)] = sum;
}
