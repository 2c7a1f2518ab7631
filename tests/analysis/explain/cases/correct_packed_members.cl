// The arrays and structs inside a packed struct need no alignment.
// cause: none
// sides: pocl
// steps: empty:256 count:256 run:k:64:64:b0,b1 read:0
typedef struct { ushort low, high; } range;
typedef struct __attribute__((packed)) { uchar tag; int pair[2]; range limits; } record;
kernel void k(global int4 *out, global const int *in)
{
	int i = get_global_id(0);
	global const record *records = (global const record *)in;
	out[i] = (int4)(records[i].tag, records[i].pair[i % 2], records[i].limits.high, 0);
}
