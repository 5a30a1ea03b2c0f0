#!/usr/bin/env bash
# quickstart on a mock machine: its PATH has the shell's utilities and mocks of all else, and
# Coppice and StarPU are toys that build at once. The mocks log their calls to $MACHINE/calls.
# shellcheck disable=SC2016  # the mocks expand their own variables
source "$(dirname "$0")/common.sh"

utilities=(awk bash cat chmod cp dirname echo env flock getconf grep gzip make mkdir mktemp nproc
    readlink realpath rm sed sha256sum tail tar tee test touch tr uname)
for utility in "${utilities[@]}"; do command -v "$utility" >/dev/null || skip "no $utility"; done

# script FILE: make a program of standard input.
script() {
    { echo "#!$BASH" && cat; } >"$1"
    chmod +x "$1"
}

make_toy_starpu() {
    mkdir -p starpu-1.4.99/src/drivers/cuda
    echo STARPU_EFFECTIVE_VERSION=1.4 >starpu-1.4.99/STARPU-VERSION
    echo 'if (props[devid].computeMode == 1)' >starpu-1.4.99/src/drivers/cuda/driver_cuda.c
    script starpu-1.4.99/configure <<'END'
echo "starpu-configure $*" >>"$MACHINE/calls"
cp src/drivers/cuda/driver_cuda.c "$MACHINE"
folder=${1#--prefix=}/lib/pkgconfig
printf 'all:\ninstall:\n\tmkdir -p %s\n\ttouch %s/starpu-1.4.pc\n\ttest ! -e %s/disk-full\n' \
    "$folder" "$folder" "$MACHINE" >Makefile
END
    tar -czf starpu.tar.gz starpu-1.4.99
    echo STARPU_EFFECTIVE_VERSION=1.3 >starpu-1.4.99/STARPU-VERSION
    tar -czf starpu-1.3.tar.gz starpu-1.4.99
}

make_toy_checkout() {
    mkdir "$1"
    cp -r "$source_dir/quickstart" "$source_dir/setup" "$1"
    script "$1/command" <<'END'
echo "arguments: $*"
cat "$2"
exit "${3:-0}"
END
    script "$1/configure" <<'END'
echo "coppice-configure $*" >>"$MACHINE/calls"
[[ $* != *--misspelt* ]] && pkg-config --exists starpu-1.4 || exit 1
printf 'all test-programs:\n\techo noise\n\tcat\n\tcp ../command coppice\nclean:\n' >Makefile
printf 'install:\n\techo coppice-install >>$(MACHINE)/calls\n' >>Makefile
END
}

# A library is installed unless its name is in $MACHINE/absent.
make_mocks() {
    script bin/pkg-config <<'END'
module=${!#}
if [[ $module == starpu-1.4 ]]; then
    [[ -f ${PKG_CONFIG_PATH%%:*}/starpu-1.4.pc ]] || exit 1
    [[ $1 == --exists ]] || echo "${PKG_CONFIG_PATH%%:*}"
fi
! grep -qx "$module" "$MACHINE/absent"
END
    script bin/cc <<<'! grep -qFf "$MACHINE/absent"'
    script bin/id <<<'cat "$MACHINE/uid"'
    script bin/ctest <<<'echo "ctest $* in $PWD"'
    script bin/apt-get <<'END'
echo "apt-get $*" >>"$MACHINE/calls"
case " $* " in
*" install "*) : >"$MACHINE/absent" ;;
*" indextargets "*) echo "file:/mirror/ stable main" ;;
*" --print-uris "*) [[ -e $MACHINE/mirror-is-down ]] || echo starpu_1.4.99+dfsg.orig.tar.gz ;;
*" --download-only "*)
    cat sources.list >>"$MACHINE/calls"
    cp "$MACHINE/../starpu.tar.gz" starpu_1.4.99+dfsg.orig.tar.gz
    ;;
esac
END
    cp bin/cc bin/c++
    for compiler in mpicc nvcc; do script bin/$compiler <<<'echo version 1'; done
}

# fresh_machine UID [ABSENT LIBRARY...]
fresh_machine() {
    cd "$scratch"
    rm -rf machine
    mkdir -p machine/{bin,home}
    cd machine
    for utility in "${utilities[@]}"; do ln -s "$(type -P "$utility")" bin; done
    make_mocks
    make_toy_checkout checkout
    echo "$1" >uid
    : >absent
    : >calls
    for library in "${@:2}"; do echo "$library" >>absent; done
}

# on_machine [VARIABLE=VALUE...] COMMAND...
on_machine() {
    env -i "PATH=$scratch/machine/bin" "HOME=$scratch/machine/home" "MACHINE=$scratch/machine" "$@"
}

out=$scratch/out err=$scratch/err
tarball=STARPU_TARBALL=../starpu.tar.gz

test_usage_touches_nothing() {
    fresh_machine 0 jansson
    expect_status 2 on_machine checkout/quickstart
    expect_in "$err" Usage
    expect_status 0 on_machine checkout/quickstart --help
    [[ ! -s calls && ! -e checkout/build ]] || fail "usage had effects"
}

test_root_gets_packages_and_starpu_once() {
    fresh_machine 0 jansson libutf8proc fast_float.h metis.h
    expect_status 0 on_machine checkout/quickstart build
    expect_in "$err" "installing with apt-get: libjansson-dev libutf8proc-dev libfast-float-dev libmetis-dev"
    expect_in calls "file:/mirror/"
    expect_in calls "NVCC=$PWD/bin/nvcc"
    expect_in calls "--with-mpicc=$PWD/bin/mpicc"
    expect_in driver_cuda.c "cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, devid)"

    : >calls
    expect_status 0 on_machine checkout/quickstart build
    [[ ! -s calls ]] || fail "the second run did $(<calls)"

    make_toy_checkout clone
    expect_status 0 on_machine clone/quickstart build
    expect_not_in calls starpu-configure

    script bin/nvcc <<<'echo version 2'
    expect_status 0 on_machine clone/quickstart build
    expect_in calls starpu-configure
}

test_sudo_is_used_only_by_those_who_may() {
    fresh_machine 1000 zlib
    script bin/sudo <<<'exit 1'
    expect_status 3 on_machine checkout/quickstart build
    expect_not_in calls apt-get
    script bin/sudo <<<'echo "sudo $*" >>"$MACHINE/calls"; [[ $1 == -n ]] || exec "$@"'
    expect_status 0 on_machine checkout/quickstart build
    expect_in calls "sudo env DEBIAN_FRONTEND=noninteractive apt-get"
}

test_subcommand_keeps_its_streams_folder_and_status() {
    fresh_machine 0
    echo content >"a file"
    expect_status 1 on_machine checkout/quickstart solve "a file" 1
    [[ $(<"$out") == $'arguments: solve a file 1\ncontent' ]] || fail "output: $(<"$out")"
    expect_status 0 on_machine checkout/quickstart solve - <<<piped
    expect_in "$out" piped
    expect_status 0 on_machine checkout/quickstart test -R some
    expect_in "$out" "-R some in $PWD/checkout/build"
}

test_cluster_is_told_all_that_is_missing() {
    fresh_machine 1000 hwloc metis.h cmocka
    rm bin/apt-get
    expect_status 3 on_machine checkout/quickstart build
    expect_in "$err" hwloc
    expect_in "$err" METIS
    expect_not_in "$err" cmocka
    expect_status 3 on_machine checkout/quickstart test
    expect_in "$err" cmocka
}

test_cluster_builds_starpu_from_a_tarball() {
    fresh_machine 1000 cmocka
    rm bin/apt-get bin/mpicc
    expect_status 3 on_machine checkout/quickstart build
    expect_in "$err" STARPU_TARBALL=FILE
    expect_status 0 on_machine $tarball STARPU_PREFIX=here checkout/quickstart build
    expect_in calls "--prefix=$PWD/here"
    expect_in calls --disable-mpi
    : >calls
    expect_status 0 on_machine checkout/quickstart build
    [[ ! -s calls ]] || fail "the prefix was forgotten"
}

test_installed_starpu_is_used() {
    fresh_machine 0
    touch home/starpu-1.4.pc
    expect_status 0 on_machine "PKG_CONFIG_PATH=$PWD/home" checkout/quickstart build
    expect_not_in calls starpu-configure
}

test_bad_sources_of_starpu_are_named() {
    fresh_machine 0
    expect_status 3 on_machine STARPU_TARBALL=absent.tgz checkout/quickstart build
    expect_in "$err" "names no file: absent.tgz"
    expect_status 3 on_machine STARPU_TARBALL=uid checkout/quickstart build
    expect_in "$err" "cannot unpack uid"
    expect_status 3 on_machine STARPU_TARBALL=../starpu-1.3.tar.gz checkout/quickstart build
    expect_in "$err" "not the source of StarPU 1.4"
    touch mirror-is-down
    expect_status 3 on_machine checkout/quickstart build
    expect_in "$err" STARPU_TARBALL=FILE
}

test_half_installed_starpu_is_built_again() {
    fresh_machine 0
    touch disk-full
    expect_status 3 on_machine $tarball checkout/quickstart build
    expect_in "$err" "installing StarPU failed"
    rm disk-full
    : >calls
    expect_status 0 on_machine $tarball checkout/quickstart build
    expect_in calls starpu-configure
}

test_accepted_options_are_kept() {
    fresh_machine 0
    expect_status 0 on_machine checkout/quickstart build --without-cuda --without-mpi
    expect_in calls "--disable-cuda --disable-mpi"
    expect_status 3 on_machine checkout/quickstart build --misspelt
    : >calls
    expect_status 0 on_machine checkout/quickstart solve uid
    expect_in calls "--without-cuda --without-mpi"
}

test_installation_has_its_own_starpu() {
    fresh_machine 0
    expect_status 2 on_machine checkout/quickstart install
    expect_status 2 on_machine checkout/quickstart install --without-mpi
    expect_status 3 on_machine checkout/quickstart install uid/below
    expect_status 0 on_machine checkout/quickstart build
    expect_status 0 on_machine checkout/quickstart install there --without-mpi
    expect_in calls "starpu-configure --prefix=$PWD/there"
    expect_in calls "--prefix=$PWD/there --without-mpi PKG_CONFIG_PATH=$PWD/there/"
    expect_in calls coppice-install
    : >calls
    expect_status 0 on_machine checkout/quickstart build
    [[ ! -s calls ]] || fail "installing disturbed build/: $(<calls)"
}

make_toy_starpu
for test in $(compgen -A function test_); do
    echo "$test"
    "$test"
done
