/* The solver's calls under the names of coppice/cholesky.h. */
#include <coppice/cholesky.h>

coppice_status coppice_cholesky_factor(coppice_cholesky *cholesky, coppice_matrix *matrix)
{
    return coppice_solver_factor(cholesky, matrix);
}

coppice_status coppice_cholesky_solve(coppice_cholesky *cholesky, coppice_vector *b,
                                      coppice_vector *x)
{
    return coppice_solver_solve(cholesky, b, x);
}

void coppice_cholesky_free(coppice_cholesky *cholesky)
{
    coppice_solver_free(cholesky);
}

coppice_status coppice_cholesky_get_info(const coppice_cholesky *cholesky,
                                         coppice_cholesky_info *info)
{
    return coppice_solver_get_info(cholesky, info);
}

coppice_status coppice_cholesky_get_pivots(coppice_cholesky *cholesky, coppice_pivots *pivots)
{
    return coppice_solver_get_pivots(cholesky, pivots);
}

coppice_status coppice_cholesky_get_permutation(const coppice_cholesky *cholesky,
                                                int64_t *permutation)
{
    return coppice_solver_get_permutation(cholesky, permutation);
}
