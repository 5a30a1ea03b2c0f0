/* The Makefile puts this before each file that it compiles for a complex arithmetic of scalar.h,
 * so that the external names differ from those for real values. */
#ifndef CODELETS_FRONTS_COMPLEX_NAMES_H
#define CODELETS_FRONTS_COMPLEX_NAMES_H

#ifdef NEVER_CONJUGATES
#define ARITHMETIC SYMMETRIC_ARITHMETIC
#define OF_ARITHMETIC(name) symmetric_##name
#else
#define ARITHMETIC CONJUGATING_ARITHMETIC
#define OF_ARITHMETIC(name) complex_##name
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

/* These serve both. */
#define turn_on_core complex_turn_on_core
#define turn_on_gpu complex_turn_on_gpu
#define turn_cuda complex_turn_cuda
#define turn_codelet complex_turn_codelet
#define add_entries_on_gpu complex_add_entries_on_gpu
#define assemble_tile_cuda complex_assemble_tile_cuda
#define assemble_tile_codelet complex_assemble_tile_codelet
#define cut_piece_cuda complex_cut_piece_cuda
#define cut_piece_codelet complex_cut_piece_codelet
#define solve_branch_cuda complex_solve_branch_cuda
#define solve_branch_codelet complex_solve_branch_codelet
#define solve_subtree_codelet complex_solve_subtree_codelet
#define solve_diagonal_cuda complex_solve_diagonal_cuda
#define solve_diagonal_codelet complex_solve_diagonal_codelet
#define solve_update_cuda complex_solve_update_cuda
#define solve_update_codelet complex_solve_update_codelet

#endif
