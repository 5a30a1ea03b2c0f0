# The PETSc plug-in.
