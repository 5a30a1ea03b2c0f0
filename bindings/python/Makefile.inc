# pip installs the Python package, not make.
EXTRA_DIST += mypy.ini bindings/python/pyproject.toml bindings/python/coppice/py.typed \
    $(wildcard $(srcdir)/bindings/python/coppice/*.py $(srcdir)/tests/python/*.py) \
    tests/python/install.sh tests/python/run.sh examples/network.py \
    bench/bindings/compare.py bench/bindings/in_python.py

noinst_PROGRAMS += bench/bindings/in_c
bench_bindings_in_c_SOURCES = bench/bindings/in_c.c bench/bindings/phases.h
bench_bindings_in_c_LDADD = libcoppice.la
