// The complex `scalar` of kernels. Unlike the toolkit's class it can lie in shared memory, and it
// spends nothing on infinite operands.
#ifndef CODELETS_FRONTS_COMPLEX_CUH
#define CODELETS_FRONTS_COMPLEX_CUH

extern "C++" {

#include <cuda_runtime.h>

struct __align__(16) complex_value
{
    double re;
    double im;

    complex_value() = default;
    __host__ __device__ constexpr complex_value(double x, double y = 0) : re(x), im(y)
    {
    }
};

using scalar = complex_value;
#define SCALAR(x, y) scalar(x, y)
#define REAL_PART(x) (x).re
#define IMAGINARY_PART(x) (x).im
#define OPERATOR __host__ __device__ __forceinline__

OPERATOR scalar operator-(scalar a)
{
    return {-a.re, -a.im};
}

OPERATOR scalar operator+(scalar a, scalar b)
{
    return {a.re + b.re, a.im + b.im};
}

OPERATOR scalar operator-(scalar a, scalar b)
{
    return a + -b;
}

OPERATOR scalar operator*(scalar a, double b)
{
    return {a.re * b, a.im * b};
}

OPERATOR scalar operator*(double a, scalar b)
{
    return b * a;
}

// A product stays in its factors until it is used, so that adding it takes four fused operations.
struct complex_product {
    scalar a;
    scalar b;

    OPERATOR operator scalar() const
    {
        return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    }
};

OPERATOR complex_product operator*(scalar a, scalar b)
{
    return {a, b};
}

OPERATOR void operator+=(scalar &sum, complex_product term)
{
    sum = {sum.re + term.a.re * term.b.re - term.a.im * term.b.im,
           sum.im + term.a.re * term.b.im + term.a.im * term.b.re};
}

OPERATOR void operator-=(scalar &sum, complex_product term)
{
    sum += -term.a * term.b;
}

OPERATOR void operator+=(scalar &sum, scalar term)
{
    sum = sum + term;
}

OPERATOR void operator-=(scalar &sum, scalar term)
{
    sum = sum - term;
}

template <typename Factor> OPERATOR void operator*=(scalar &a, Factor b)
{
    a = a * b;
}

#undef OPERATOR

__device__ inline scalar __shfl_sync(unsigned lanes, scalar x, int source, int width = 32)
{
    return {__shfl_sync(lanes, x.re, source, width), __shfl_sync(lanes, x.im, source, width)};
}

__device__ inline scalar __shfl_xor_sync(unsigned lanes, scalar x, int mask)
{
    return {__shfl_xor_sync(lanes, x.re, mask), __shfl_xor_sync(lanes, x.im, mask)};
}

__device__ inline scalar __ldcg(const scalar *from)
{
    double2 parts = __ldcg(reinterpret_cast<const double2 *>(from));
    return {parts.x, parts.y};
}
}

#endif
