// Records of five bytes are stored through a pointer to int.
// cause: undefined-operation
// sides: pocl
// steps: count:256 count:256 run:k:256:64:b0,b1 read:0
// verified: yes
kernel void k(global int *out, global const int *in)
{
	int i = get_global_id(0);
	if (i < 200)
		*(global int *)((global char *)out + 5 * i) = in[i]; // <-
}
