"""Spack's recipe for Coppice. docs/building.md says how to use it."""

# Spack provides these modules when it loads a recipe.
# mypy: disable-error-code="import-not-found, misc"

from pathlib import Path

from spack.package import conflicts, depends_on, license, variant, version, which
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage
from spack_repo.builtin.build_systems.cuda import CudaPackage


class Coppice(AutotoolsPackage, CudaPackage):
    """Sparse solvers and graph algorithms as StarPU task graphs on cores, GPUs and MPI ranks."""

    # The clone that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("BSD-3-Clause")

    version("main", branch="main")

    variant("mpi", default=True, description="Spread the work over MPI ranks")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("autoconf", type="build")
    depends_on("automake", type="build")
    depends_on("libtool", type="build")
    depends_on("m4", type="build")
    depends_on("pkgconfig", type="build")

    depends_on("fast-float", type="build")
    depends_on("hwloc@2:")
    depends_on("jansson")
    depends_on("metis@5:")
    # The one BLAS whose threads Coppice can switch off while its tasks run.
    depends_on("openblas~ilp64")
    depends_on("suite-sparse")
    depends_on("utf8proc")
    depends_on("zlib-api")
    depends_on("mpi", when="+mpi")
    depends_on("starpu@1.4.9:1.4 ~simgrid")
    depends_on("starpu+mpi", when="+mpi")
    depends_on("starpu+cuda", when="+cuda")

    for capability in CudaPackage.cuda_arch_values:
        if int(capability.rstrip("af")) < 80:
            conflicts(f"cuda_arch={capability}", when="+cuda", msg="Coppice needs 8.0 or later")

    build_directory = "build-spack"

    def configure_args(self) -> list[str]:
        spec = self.spec
        arguments = [
            "--without-cholmod",
            "--without-mumps",
            f"BLAS_CFLAGS=-I{spec['openblas'].prefix.include}",
            f"BLAS_LIBS={spec['openblas'].libs.ld_flags}",
            f"FAST_FLOAT_CFLAGS=-I{spec['fast-float'].prefix.include}",
            *self.with_or_without("mpi"),
        ]
        if spec.satisfies("+mpi"):
            arguments.append(f"MPICC={spec['mpi'].mpicc}")
        if spec.satisfies("~cuda"):
            return [*arguments, "--without-cuda"]
        arguments.append(f"--with-cuda={spec['cuda'].prefix}")
        if not spec.satisfies("cuda_arch=none"):
            arguments.append("--with-cuda-arch=" + ",".join(spec.variants["cuda_arch"].value))
        return arguments

    def test_solve(self) -> None:
        """Solve a small system with the installed command, and check the answer."""
        which(self.prefix.bin.coppice, required=True)("solve", "poisson3d:10", "--check")
