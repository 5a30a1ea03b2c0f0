EXTRA_DIST += \
    tests/command/chain.py \
    tests/command/complex_values.py \
    tests/command/graphs.py \
    tests/command/harness.py \
    tests/command/indefinite.py \
    tests/command/limits.py \
    tests/command/ordinary_files.py \
    tests/command/outputs.py \
    tests/command/paths.py \
    tests/command/loadflow.py \
    tests/command/public_feeders.py \
    tests/command/public_data.py \
    tests/command/public_graphs.py \
    tests/command/public_products.py \
    tests/command/ranks.py \
    tests/command/solve.py \
    tests/command/spmv.py \
    tests/command/table_options.py \
    tests/command/unsymmetric.py \
    tests/command/usage.py

check_LTLIBRARIES += tests/command/no_unnamed_files.la
tests_command_no_unnamed_files_la_LDFLAGS = -module -avoid-version -rpath $(libdir)

check_PROGRAMS += tests/command/products
tests_command_products_SOURCES = tests/command/products.c drivers/product_check.c
tests_command_products_CFLAGS = $(formats_test_flags)
tests_command_products_LDADD = $(formats_test_libraries)
