! All that a program uses.
module coppice
  use coppice_f_constants
  use coppice_f_results
  use coppice_f_context
  use coppice_f_vector
  use coppice_f_matrix
  use coppice_f_solvers
  use coppice_f_cholesky
  use coppice_f_graph
  use coppice_f_components
  use coppice_f_toposort
  use coppice_f_forest
  use coppice_f_paths
  use coppice_f_chain
  use coppice_f_loadflow
  implicit none
end module
