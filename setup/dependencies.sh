# shellcheck shell=bash disable=SC2154  # quickstart sets source_dir and build_dir
# What Coppice needs apart from StarPU. Each thing is probed for, not looked up among the installed
# packages, so that a cluster's modules count too.

have_module() {
    pkg-config --exists "$1" 2>/dev/null
}

# have_header HEADER [FLAGS]
have_header() {
    # shellcheck disable=SC2086  # each variable holds several words
    ${CC:-cc} ${CPPFLAGS:-} ${2:-} -E -x c - <<<"#include <$1>" >/dev/null 2>&1
}

have_compilers() {
    local c=${CC:-cc} cxx=${CXX:-c++}
    have_command "${c%% *}" && have_command "${cxx%% *}" && have_command make
}

have_fast_float() {
    # shellcheck disable=SC2086  # each variable holds several words
    ${CXX:-c++} ${CPPFLAGS:-} ${FAST_FLOAT_CFLAGS:-} -E -x c++ - \
        <<<"#include <fast_float/fast_float.h>" >/dev/null 2>&1
}

have_autotools() {
    [[ -f $source_dir/configure ]] ||
        { have_command autoreconf && have_command automake && have_command libtoolize; }
}

have_blas() {
    [[ -n ${BLAS_LIBS:-} ]] || have_module openblas || have_header openblas_config.h
}

have_lapacke() {
    [[ -n ${BLAS_LIBS:-} ]] || have_header lapacke.h "$(pkg-config --cflags openblas 2>/dev/null)"
}

have_amd() {
    have_module AMD || have_header amd.h "${AMD_CFLAGS:-}" || have_header suitesparse/amd.h
}

# Debian's openmpi-bin has an mpicc even when the headers are not installed.
have_mpi() {
    [[ -n ${MPI_LIBS:-} ]] || CC=${MPICC:-mpicc} have_header mpi.h
}

# need required|optional NAME PACKAGES PROBE...: note it in the lists if the probe fails.
need() {
    local necessity=$1 name=$2 packages=$3
    if "${@:4}"; then return; fi
    read -ra packages <<<"$packages"
    missing_packages+=("${packages[@]}")
    if [[ $necessity == required ]]; then
        missing_required+=("$name (Debian, Ubuntu: ${packages[*]})")
    fi
}

find_missing() {
    local for_tests=optional
    if [[ $1 == test-programs ]]; then for_tests=required; fi
    missing_packages=()
    missing_required=()
    need required "C and C++ compilers, and make" build-essential have_compilers
    need required Autotools "autoconf automake libtool" have_autotools
    need required pkg-config pkg-config have_command pkg-config
    need required hwloc libhwloc-dev have_module hwloc
    need required zlib zlib1g-dev have_module zlib
    need required Jansson libjansson-dev have_module jansson
    need required utf8proc libutf8proc-dev have_module libutf8proc
    need required fast_float libfast-float-dev have_fast_float
    need required "OpenBLAS, or another CBLAS named in BLAS_LIBS" libopenblas-dev have_blas
    need required LAPACKE liblapacke-dev have_lapacke
    need required METIS libmetis-dev have_header metis.h "${METIS_CFLAGS:-}"
    need required "SuiteSparse AMD" libsuitesparse-dev have_amd
    need $for_tests CTest cmake have_command ctest
    need $for_tests cmocka libcmocka-dev have_module cmocka
    if ! has_option --without-mpi; then
        need optional MPI "libopenmpi-dev openmpi-bin" have_mpi
    fi
}

can_use_apt() {
    [[ -z ${COPPICE_NO_APT:-} ]] && have_command apt-get
}

# A cluster reports those who try sudo without the right to, so only administrators are asked.
can_install() {
    can_use_apt || return
    if [[ $(id -u) == 0 ]]; then return; fi
    have_command sudo || return
    sudo -n true 2>/dev/null || [[ -t 2 && " $(id -Gn) " =~ \ (sudo|admin)\  ]]
}

# install_packages PACKAGE...
install_packages() {
    local log=$build_dir/apt.log apt=(env DEBIAN_FRONTEND=noninteractive apt-get)
    if [[ $(id -u) != 0 ]]; then apt=(sudo "${apt[@]}"); fi
    say "installing with apt-get: $*"
    # One broken third-party source fails the update, and need not fail the installation.
    "${apt[@]}" update >"$log" 2>&1 || true
    if ! "${apt[@]}" -o DPkg::Lock::Timeout=120 install -y --no-install-recommends "$@" \
        >>"$log" 2>&1; then
        tail -n 5 "$log" >&2
        say "apt-get failed; $log has the whole output"
        return 1
    fi
}

provide_dependencies() {
    find_missing "$1"
    if ((${#missing_packages[@]})) && can_install && install_packages "${missing_packages[@]}"; then
        find_missing "$1"
    fi
    if ((${#missing_required[@]})); then
        fail "these are missing, and cannot be installed from here:" "${missing_required[@]}" "" \
            "Load their modules, or point PKG_CONFIG_PATH, CPPFLAGS and LDFLAGS at them."
    fi
}

# Set nvcc and mpicc to the paths of those that the build is to use, or to nothing.
# shellcheck disable=SC2034
find_compilers() {
    nvcc=
    mpicc=
    if ! has_option --without-cuda; then
        local toolkit
        toolkit=$(option_value --with-cuda)
        if [[ $toolkit == /* ]]; then NVCC=$toolkit/bin/nvcc; fi
        nvcc=$(PATH=$PATH:/usr/local/cuda/bin command -v "${NVCC:-nvcc}") || true
    fi
    if ! has_option --without-mpi && have_mpi; then
        mpicc=$(command -v "${MPICC:-mpicc}") || true
    fi
}
