// The tensor cores' product in double precision.
#ifndef CODELETS_FACTOR_TENSOR_CUH
#define CODELETS_FACTOR_TENSOR_CUH

// C += A B for a warp, 16 x 4 times 4 x 8. Lane 4 g + q has A(g, q), A(g + 8, q) and B(q, g), and
// columns 2 q and 2 q + 1 of rows g and g + 8 of C. Hopper runs Ampere's smaller shape at half
// speed.
__device__ inline void multiply_add(double *upper, double *lower, double a_upper, double a_lower,
                                    double b)
{
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
        "{%0,%1,%2,%3};"
        : "+d"(upper[0]), "+d"(upper[1]), "+d"(lower[0]), "+d"(lower[1])
        : "d"(a_upper), "d"(a_lower), "d"(b));
#else
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%4}, {%6}, {%0,%1};\n"
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2,%3}, {%5}, {%6}, {%2,%3};"
        : "+d"(upper[0]), "+d"(upper[1]), "+d"(lower[0]), "+d"(lower[1])
        : "d"(a_upper), "d"(a_lower), "d"(b));
#endif
}

#endif
