! Coppice for Fortran: compile this source with the program, and `use coppice`.
! docs/embedding.md lists the calls.

! The enumerations of the C headers.
module coppice_f_constants
  implicit none

  integer, parameter :: COPPICE_NONE = -1

  integer, parameter :: COPPICE_OK = 0
  integer, parameter :: COPPICE_NOT_POSITIVE_DEFINITE = 100
  integer, parameter :: COPPICE_CHECK_FAILED = 101
  integer, parameter :: COPPICE_NO_CONVERGENCE = 102
  integer, parameter :: COPPICE_CYCLE = 103
  integer, parameter :: COPPICE_NEGATIVE_CYCLE = 104
  integer, parameter :: COPPICE_TASK_FAILED = 105
  integer, parameter :: COPPICE_SINGULAR = 106
  integer, parameter :: COPPICE_INVALID_ARGUMENT = 200
  integer, parameter :: COPPICE_READ_FAILED = 201
  integer, parameter :: COPPICE_MALFORMED_INPUT = 202
  integer, parameter :: COPPICE_UNSUPPORTED = 203
  integer, parameter :: COPPICE_NOT_SQUARE = 204
  integer, parameter :: COPPICE_NOT_SYMMETRIC = 205
  integer, parameter :: COPPICE_NOT_FINITE = 206
  integer, parameter :: COPPICE_PATTERN_CHANGED = 207
  integer, parameter :: COPPICE_NOT_FACTORED = 208
  integer, parameter :: COPPICE_OUT_OF_MEMORY = 300
  integer, parameter :: COPPICE_LIMIT_EXCEEDED = 301
  integer, parameter :: COPPICE_WRITE_FAILED = 302
  integer, parameter :: COPPICE_RUNTIME_FAULT = 303

  integer, parameter :: COPPICE_HOST = 0
  integer, parameter :: COPPICE_DEVICE = 1

  integer, parameter :: COPPICE_REAL = 0
  integer, parameter :: COPPICE_COMPLEX = 1

  integer, parameter :: COPPICE_TRIPLETS = 0
  integer, parameter :: COPPICE_CSR = 1
  integer, parameter :: COPPICE_CSC = 2

  integer, parameter :: COPPICE_GENERAL = 0
  integer, parameter :: COPPICE_LOWER = 1
  integer, parameter :: COPPICE_UPPER = 2
  integer, parameter :: COPPICE_EITHER_TRIANGLE = 3

  integer, parameter :: COPPICE_KERNEL_AUTO = 0
  integer, parameter :: COPPICE_KERNEL_REGULAR = 1
  integer, parameter :: COPPICE_KERNEL_IRREGULAR = 2

  integer, parameter :: COPPICE_ORDERING_AUTO = 0
  integer, parameter :: COPPICE_ORDERING_METIS = 1
  integer, parameter :: COPPICE_ORDERING_AMD = 2
  integer, parameter :: COPPICE_ORDERING_NATURAL = 3
  integer, parameter :: COPPICE_ORDERING_GIVEN = 4
  integer, parameter :: COPPICE_ORDERING_DISSECTION = 5

  integer, parameter :: COPPICE_METHOD_AUTO = 0
  integer, parameter :: COPPICE_METHOD_CHOLESKY = 1
  integer, parameter :: COPPICE_METHOD_LDLT = 2
  integer, parameter :: COPPICE_METHOD_LU = 3

  integer, parameter :: COPPICE_PRECISION_AUTO = 0
  integer, parameter :: COPPICE_PRECISION_DOUBLE = 1
  integer, parameter :: COPPICE_PRECISION_MIXED = 2

  integer, parameter :: COPPICE_PATHS_AUTO = 0
  integer, parameter :: COPPICE_PATHS_SINGLE = 1
  integer, parameter :: COPPICE_PATHS_GROUPS = 2
  integer, parameter :: COPPICE_PATHS_FLOYD_WARSHALL = 3

  integer, parameter :: COPPICE_CHAIN_AUTO = 0
  integer, parameter :: COPPICE_CHAIN_TABLE = 1
  integer, parameter :: COPPICE_CHAIN_POLYGON = 2

  integer, parameter :: COPPICE_LOAD_BUS = 0
  integer, parameter :: COPPICE_VOLTAGE_BUS = 1
  integer, parameter :: COPPICE_SLACK_BUS = 2
end module
