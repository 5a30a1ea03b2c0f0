# shellcheck shell=bash disable=SC2154  # find_compilers sets nvcc and mpicc
# Find StarPU 1.4, or build it.

# Set starpu_options to the arguments of StarPU's configure, all but the prefix.
choose_starpu_options() {
    # Left to itself, it takes the limits from the machine that builds it.
    starpu_options=(
        --enable-maxcpus=256 --enable-maxnumanodes=4
        --enable-blas-lib=none --disable-static --disable-opencl --disable-hip
        --disable-fortran --disable-openmp --disable-mlr --disable-socl --disable-starpupy
        --disable-starpufft --disable-build-tests --disable-build-examples --disable-build-doc)
    if [[ -n $nvcc ]]; then
        local toolkit
        toolkit=$(dirname "$(dirname "$nvcc")")
        if [[ ! -f $toolkit/include/cuda_runtime.h ]]; then
            toolkit=$(dirname "$(dirname "$(readlink -f "$nvcc")")")
        fi
        starpu_options+=(--enable-maxcudadev=8 "--with-cuda-dir=$toolkit" "NVCC=$nvcc"
            "LDFLAGS=-Wl,-rpath,$toolkit/lib64:$toolkit/lib ${LDFLAGS:-}")
    else
        starpu_options+=(--disable-cuda)
    fi
    if [[ -n $mpicc ]]; then
        starpu_options+=(--enable-mpi "--with-mpicc=$mpicc")
    else
        starpu_options+=(--disable-mpi)
    fi
}

# Clones share the cache, and so may the machines of a cluster: the name tells apart everything that
# makes one build of StarPU unfit to replace another.
cached_starpu_prefix() {
    local fingerprint
    fingerprint=$({
        uname -m
        getconf GNU_LIBC_VERSION || true
        pkg-config --modversion hwloc
        echo "${starpu_options[*]}"
        if [[ -n $nvcc ]]; then "$nvcc" --version; fi
        if [[ -n $mpicc ]]; then "$mpicc" -show || true; fi
    } 2>&1 | sha256sum)
    echo "${XDG_CACHE_HOME:-$HOME/.cache}/coppice/starpu${nvcc:+-cuda}${mpicc:+-mpi}-${fingerprint:0:8}"
}

starpu_is_installed_in() {
    [[ ! -e $1/starpu-unfinished ]] && compgen -G "$1/lib*/pkgconfig/starpu-1.4.pc" >/dev/null
}

# unpack_starpu TARBALL FOLDER
unpack_starpu() {
    mkdir "$2"
    tar -xf "$1" -C "$2" --strip-components=1 --no-same-owner || fail "cannot unpack $1"
    if ! grep -qs '^STARPU_EFFECTIVE_VERSION=1\.4$' "$2/STARPU-VERSION"; then
        fail "$1 is not the source of StarPU 1.4"
    fi
    if [[ ! -f $2/configure ]]; then
        fail "$1 has no configure script: take a release of StarPU, not a snapshot of its repository"
    fi
    # CUDA 13 has dropped this field; the attribute is in every version.
    local query='int mode = 0; cudaDeviceGetAttribute(\&mode, cudaDevAttrComputeMode, devid); mode;'
    sed -i "s/props\[devid\]\.computeMode/({ $query })/" "$2/src/drivers/cuda/driver_cuda.c"
}

build_starpu() (
    prefix=$1
    log=$build_dir/starpu.log
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    : >"$log"

    tarball=${STARPU_TARBALL:-}
    if [[ -z $tarball ]]; then
        download_starpu_source "$work/apt" "$log"
        tarball=$(echo "$work"/apt/starpu_*.orig.tar.*z)
    elif [[ ! -f $tarball ]]; then
        fail "STARPU_TARBALL names no file: $tarball"
    fi
    unpack_starpu "$tarball" "$work/source"

    say "building StarPU from ${tarball##*/} into $prefix (once; a few minutes)"
    # Flags meant for one build of Coppice, such as a sanitizer's, must not reach a shared StarPU.
    unset CFLAGS
    cd "$work/source" || exit
    logged "$log" "configuring StarPU" ./configure "--prefix=$prefix" "${starpu_options[@]}"
    logged "$log" "compiling StarPU" make -j "$(job_count)"
    touch "$prefix/starpu-unfinished"
    logged "$log" "installing StarPU" make install
    rm "$prefix/starpu-unfinished"
)

# Leave a StarPU 1.4 where pkg-config finds it.
provide_starpu() {
    if [[ -z ${STARPU_PREFIX:-} ]] && have_module starpu-1.4; then return; fi
    choose_starpu_options
    local prefix=${STARPU_PREFIX:-${install_prefix:-$(cached_starpu_prefix)}}
    if ! starpu_is_installed_in "$prefix"; then
        require_writable_folder "$prefix" "name another folder in STARPU_PREFIX"
        lock "$prefix/quickstart.lock" 9
        if ! starpu_is_installed_in "$prefix"; then build_starpu "$prefix"; fi
        exec 9>&-
    fi
    local module=("$prefix"/lib*/pkgconfig/starpu-1.4.pc)
    export PKG_CONFIG_PATH=${module[0]%/*}${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
}
