// The tensor cores' product, as accurate as the type of its values.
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

// COUNT such products in a row.
template <typename Value, int COUNT>
__device__ void multiply_add(Value *upper, Value *lower, const Value (&a_upper)[COUNT],
                             const Value (&a_lower)[COUNT], const Value (&b)[COUNT])
{
#pragma unroll
    for (int e = 0; e < COUNT; e++) {
        multiply_add(upper, lower, a_upper[e], a_lower[e], b[e]);
    }
}

// The bits of a float's nearest TF32, which has 11 binary digits; or of what that leaves.
template <bool IS_LOW> __device__ unsigned tf32_part(float value)
{
    unsigned high = (__float_as_uint(value) + 0x1000U) & ~0x1fffU;
    return IS_LOW ? __float_as_uint(value - __uint_as_float(high)) : high;
}

// Two products of depth 4.
template <bool A_LOW, bool B_LOW>
__device__ void multiply_parts(float (&c)[4], const float *a_upper, const float *a_lower,
                               const float *b)
{
    asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, "
        "{%8,%9}, {%0,%1,%2,%3};"
        : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
        : "r"(tf32_part<A_LOW>(a_upper[0])), "r"(tf32_part<A_LOW>(a_lower[0])),
          "r"(tf32_part<A_LOW>(a_upper[1])), "r"(tf32_part<A_LOW>(a_lower[1])),
          "r"(tf32_part<B_LOW>(b[0])), "r"(tf32_part<B_LOW>(b[1])));
}

// Floats take three products of their parts, the small ones first. The tensor cores round towards
// zero, and that error would grow with a long sum, so they are not given it.
template <int COUNT>
__device__ void multiply_add(float *upper, float *lower, const float (&a_upper)[COUNT],
                             const float (&a_lower)[COUNT], const float (&b)[COUNT])
{
    float product[4] = {};
#pragma unroll
    for (int e = 0; e < COUNT; e += 2) {
        multiply_parts<true, false>(product, a_upper + e, a_lower + e, b + e);
        multiply_parts<false, true>(product, a_upper + e, a_lower + e, b + e);
    }
#pragma unroll
    for (int e = 0; e < COUNT; e += 2) {
        multiply_parts<false, false>(product, a_upper + e, a_lower + e, b + e);
    }
#pragma unroll
    for (int c = 0; c < 2; c++) {
        upper[c] += product[c];
        lower[c] += product[2 + c];
    }
}

#endif
