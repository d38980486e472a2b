__kernel void negate(__global float *x) { x[get_global_id(0)] *= -1.0f; }
