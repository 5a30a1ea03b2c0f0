# shellcheck shell=bash
# Download StarPU's source package from the machine's own mirror. The releases in use often package
# an older StarPU, and none packages it with a current CUDA, so it comes from a later release. apt
# verifies it against the distribution's keys, with private lists that need no root.

# os_release VARIABLE
os_release() {
    sed -n "s/^$1=//p" /etc/os-release 2>/dev/null | tr -d '"'
}

# The mirrors that serve this machine's own release. Third parties may be among them, and fail the
# check of signatures.
configured_mirrors() {
    local release
    release=$(os_release UBUNTU_CODENAME)
    release=${release:-$(os_release VERSION_CODENAME)}
    # shellcheck disable=SC2016  # apt expands these
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' |
        awk -v releases="^($release|oldstable|stable|testing|unstable|sid)\$" \
            '$2 ~ releases && $3 == "main" && !seen[$1]++ { print $1 }'
}

# download_from_source_line LINE: fetch a StarPU 1.4 into the current folder, if that source has one.
download_from_source_line() {
    local apt=(apt-get -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache" -o Acquire::http::Timeout=30)
    mkdir -p lists/partial cache
    echo "$1" | tee sources.list
    "${apt[@]}" update &&
        [[ $("${apt[@]}" source --only-source --print-uris starpu) == *starpu_1.4.*.orig.tar* ]] &&
        "${apt[@]}" source --only-source --download-only starpu
}

# download_starpu_source FOLDER LOG: leave starpu_1.4.*.orig.tar.* in the folder.
download_starpu_source() (
    advice="Get a StarPU 1.4 release (1.4.9 or later), and run again with STARPU_TARBALL=FILE."
    can_use_apt || fail "StarPU 1.4 is not installed, and cannot be downloaded without apt." "$advice"

    # The newest first. A release that has moved on to another series of StarPU is passed over.
    if [[ "$(os_release ID) $(os_release ID_LIKE)" == *ubuntu* ]]; then
        distribution=ubuntu component=universe releases="resolute devel questing noble"
    else
        distribution=debian component=main releases="forky trixie"
    fi
    keyring=/usr/share/keyrings/$distribution-archive-keyring.gpg

    mkdir "$1"
    cd "$1" || exit
    say "downloading the source package of StarPU"
    mirrors=$(configured_mirrors) || true
    for release in $releases; do
        for mirror in $mirrors; do
            line="deb-src [signed-by=$keyring] $mirror $release $component"
            if download_from_source_line "$line" >>"$2" 2>&1; then return; fi
        done
    done
    fail "no mirror in apt's configuration gave the source of StarPU 1.4 (tried: $releases)." \
        "$2 has apt's output." "$advice"
)
