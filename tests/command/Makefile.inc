EXTRA_DIST += \
    tests/command/harness.py \
    tests/command/public_data.py \
    tests/command/ranks.py \
    tests/command/solve.py \
    tests/command/usage.py
