# Tests of the library inside a host program.
