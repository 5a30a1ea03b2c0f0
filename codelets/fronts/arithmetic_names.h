/* The Makefile puts this before each file that it compiles for another arithmetic of scalar.h than
 * the real one, so that the external names differ. */
#ifndef CODELETS_FRONTS_ARITHMETIC_NAMES_H
#define CODELETS_FRONTS_ARITHMETIC_NAMES_H

#if defined(SWEEPS_FLOATS)
#define ARITHMETIC FLOAT_ARITHMETIC
#define OF_ARITHMETIC(name) mixed_##name
#define OF_TYPE(name) mixed_##name
#elif defined(COMPUTES_IN_FLOAT)
#define ARITHMETIC FLOAT_ARITHMETIC
#define OF_ARITHMETIC(name) float_##name
#define OF_TYPE(name) float_##name
#elif defined(NEVER_CONJUGATES)
#define ARITHMETIC SYMMETRIC_ARITHMETIC
#define OF_ARITHMETIC(name) symmetric_##name
#define OF_TYPE(name) complex_##name
#else
#define ARITHMETIC CONJUGATING_ARITHMETIC
#define OF_ARITHMETIC(name) complex_##name
#define OF_TYPE(name) complex_##name
#endif

#define dense_factor_panel OF_ARITHMETIC(dense_factor_panel)
#define dense_add_square OF_ARITHMETIC(dense_add_square)
#define dense_solve OF_ARITHMETIC(dense_solve)
#define dense_subtract_product OF_ARITHMETIC(dense_subtract_product)
#define signed_factor_panel OF_ARITHMETIC(signed_factor_panel)
#define turn_columns OF_ARITHMETIC(turn_columns)
#define apply_signs OF_ARITHMETIC(apply_signs)
#define signed_subtract_square OF_ARITHMETIC(signed_subtract_square)
#define count_negative OF_ARITHMETIC(count_negative)
#define factor_panel_pair OF_ARITHMETIC(factor_panel_pair)
#define subtract_square_pair OF_ARITHMETIC(subtract_square_pair)
#define factor_subtree_cuda OF_ARITHMETIC(factor_subtree_cuda)
#define potrf_cuda OF_ARITHMETIC(potrf_cuda)
#define trsm_cuda OF_ARITHMETIC(trsm_cuda)
#define syrk_cuda OF_ARITHMETIC(syrk_cuda)
#define gemm_cuda OF_ARITHMETIC(gemm_cuda)
#define factor_subtree_codelet OF_ARITHMETIC(factor_subtree_codelet)
#define potrf_codelet OF_ARITHMETIC(potrf_codelet)
#define pivoted_potrf_codelet OF_ARITHMETIC(pivoted_potrf_codelet)
#define trsm_codelet OF_ARITHMETIC(trsm_codelet)
#define syrk_codelet OF_ARITHMETIC(syrk_codelet)
#define gemm_codelet OF_ARITHMETIC(gemm_codelet)

/* These serve both complex arithmetics. The sweeps of floats turn doubles, as the real ones do. */
#ifndef SWEEPS_FLOATS
#define turn_on_core OF_TYPE(turn_on_core)
#endif
#define sweep_panel_forward OF_TYPE(sweep_panel_forward)
#define sweep_panel_backward OF_TYPE(sweep_panel_backward)
#define turn_on_gpu OF_TYPE(turn_on_gpu)
#define turn_cuda OF_TYPE(turn_cuda)
#define turn_codelet OF_TYPE(turn_codelet)
#define add_entries_on_gpu OF_TYPE(add_entries_on_gpu)
#define assemble_tile_cuda OF_TYPE(assemble_tile_cuda)
#define assemble_tile_codelet OF_TYPE(assemble_tile_codelet)
#define cut_piece_cuda OF_TYPE(cut_piece_cuda)
#define cut_piece_codelet OF_TYPE(cut_piece_codelet)
#define solve_branch_cuda OF_TYPE(solve_branch_cuda)
#define solve_branch_codelet OF_TYPE(solve_branch_codelet)
#define solve_subtree_codelet OF_TYPE(solve_subtree_codelet)
#define solve_diagonal_cuda OF_TYPE(solve_diagonal_cuda)
#define solve_diagonal_codelet OF_TYPE(solve_diagonal_codelet)
#define solve_update_cuda OF_TYPE(solve_update_cuda)
#define solve_update_codelet OF_TYPE(solve_update_codelet)

#endif
