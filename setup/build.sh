# shellcheck shell=bash disable=SC2154  # quickstart sets the folders, find_compilers nvcc and mpicc
# Configure Coppice, again only when something that configure looks at has changed.

# load_options [CONFIGURE OPTION...]: set `options` to those given, or else to the last ones given.
# The VARIABLE=VALUE among them are exported, so that set-up looks where configure will.
load_options() {
    local saved=$build_dir/quickstart.options option
    options=("$@")
    if ((${#options[@]} == 0)) && [[ -f $saved ]]; then mapfile -t options <"$saved"; fi
    for option in "${options[@]}"; do
        if [[ $option =~ ^[A-Z_]+= ]]; then export "${option?}"; fi
    done

    local saved_prefix=$build_dir/quickstart.starpu-prefix
    if [[ -n ${STARPU_PREFIX:-} ]]; then
        STARPU_PREFIX=$(readlink -m "$STARPU_PREFIX")
    elif [[ -f $saved_prefix ]]; then
        STARPU_PREFIX=$(<"$saved_prefix")
    fi
}

# Called once configure has accepted them, so that a mistyped option does not haunt later runs.
save_options() {
    if ((${#options[@]})); then printf '%s\n' "${options[@]}" >"$build_dir/quickstart.options"; fi
    echo "${STARPU_PREFIX:-}" >"$build_dir/quickstart.starpu-prefix"
}

has_option() {
    [[ " ${options[*]} " == *" $1 "* ]]
}

# option_value NAME: the value of the last NAME=VALUE among the options.
option_value() {
    printf '%s\n' "${options[@]}" | sed -n "s/^$1=//p" | tail -n 1
}

describe_configuration() {
    printf '%s\n' "$source_dir" "$build_dir" "${options[@]}" "$nvcc" "$mpicc"
    pkg-config --variable=pcfiledir starpu-1.4
    pkg-config --modversion cmocka 2>/dev/null || true
    command -v ctest || true
}

configure_if_changed() {
    local log=$build_dir/configure.log stamp=$build_dir/quickstart.configuration configuration
    configuration=$(describe_configuration)
    if [[ -f $source_dir/configure && -f $stamp && $(<"$stamp") == "$configuration" ]]; then
        return
    fi

    say "configuring"
    rm -f "$stamp"
    : >"$log"
    if [[ ! -f $source_dir/configure ]]; then
        logged "$log" autoreconf autoreconf --install "$source_dir"
    fi
    # A relative path keeps the names of source files short in messages and in debug information.
    local configure
    configure=$(realpath --relative-to="$build_dir" "$source_dir")/configure
    (cd "$build_dir" && "$configure" --enable-option-checking=fatal "${options[@]}" \
        "PKG_CONFIG_PATH=${PKG_CONFIG_PATH:-}" >>"$log") ||
        fail "configure failed; $build_dir/config.log has the details"
    sed -n '/^configure: Coppice/,$ { /^  /p }' "$log"
    # make notices changed files, not changed flags.
    logged "$log" "make clean" make -C "$build_dir" clean
    save_options
    echo "$configuration" >"$stamp"
}
