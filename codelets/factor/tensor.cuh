// The tensor cores' product in double precision.
#ifndef CODELETS_FACTOR_TENSOR_CUH
#define CODELETS_FACTOR_TENSOR_CUH

#include <type_traits>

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

// Complex values take four such products.
template <typename Complex, typename = std::enable_if_t<std::is_class_v<Complex>>>
__device__ void multiply_add(Complex *upper, Complex *lower, Complex a_upper, Complex a_lower,
                             Complex b)
{
    double re[4] = {upper[0].re, upper[1].re, lower[0].re, lower[1].re};
    double im[4] = {upper[0].im, upper[1].im, lower[0].im, lower[1].im};
    multiply_add(re, re + 2, a_upper.re, a_lower.re, b.re);
    multiply_add(im, im + 2, a_upper.re, a_lower.re, b.im);
    multiply_add(re, re + 2, a_upper.im, a_lower.im, -b.im);
    multiply_add(im, im + 2, a_upper.im, a_lower.im, b.re);
#pragma unroll
    for (int c = 0; c < 2; c++) {
        upper[c] = {re[c], im[c]};
        lower[c] = {re[2 + c], im[2 + c]};
    }
}

#endif
