/* Sparse Cholesky, P A P^T = L L^T: a coppice_solver whose method is fixed. The calls are those of
 * coppice/solver.h under other names, and either kind takes either handle. */
#ifndef COPPICE_CHOLESKY_H
#define COPPICE_CHOLESKY_H

#include <coppice/solver.h>

typedef coppice_solver coppice_cholesky;
typedef coppice_solver_options coppice_cholesky_options;
typedef coppice_solver_info coppice_cholesky_info;

/* Takes COPPICE_METHOD_CHOLESKY, whatever `options` say. */
COPPICE_API coppice_status coppice_cholesky_analyse(coppice_matrix *matrix,
                                                    const coppice_cholesky_options *options,
                                                    coppice_cholesky **cholesky);
COPPICE_API coppice_status coppice_cholesky_factor(coppice_cholesky *cholesky,
                                                   coppice_matrix *matrix);
COPPICE_API coppice_status coppice_cholesky_solve(coppice_cholesky *cholesky, coppice_vector *b,
                                                  coppice_vector *x);
COPPICE_API void coppice_cholesky_free(coppice_cholesky *cholesky);
COPPICE_API coppice_status coppice_cholesky_get_info(const coppice_cholesky *cholesky,
                                                     coppice_cholesky_info *info);
COPPICE_API coppice_status coppice_cholesky_get_pivots(coppice_cholesky *cholesky,
                                                       coppice_pivots *pivots);
COPPICE_API coppice_status coppice_cholesky_get_permutation(const coppice_cholesky *cholesky,
                                                            int64_t *permutation);

/* Collective; waits. The nonzeros of L that this rank holds, as 32-bit host triplets in the
 * matrix's index base. Free them with coppice_sparse_free. Only a positive definite matrix that
 * Cholesky has factored has such an L. */
COPPICE_API coppice_status coppice_cholesky_export(coppice_cholesky *cholesky,
                                                   coppice_sparse **factor);

#endif
