# shellcheck shell=bash
# What the scripts share. They source it from the top of the project.

# configure FOLDER [CMAKE OPTIONS...]: a folder that has been configured keeps its generator.
configure() {
    local folder=$1
    shift
    [[ -f $folder/CMakeCache.txt ]] || ! command -v ninja >/dev/null || set -- -G Ninja "$@"
    cmake -S . -B "$folder" --log-level=WARNING "$@" >/dev/null
}

# build FOLDER [TARGETS...]
build() {
    cmake --build "$1" --parallel "$(nproc)" ${2:+--target "${@:2}"}
}

# attempt COMMAND...: runs it to its first failure, and sets `has_passed`. As a condition, a
# function would carry on past its failures.
attempt() {
    set +e
    (
        set -e
        "$@"
    )
    # shellcheck disable=SC2034,SC2181 # for the caller, and not a condition on purpose
    if (($?)); then has_passed=false; else has_passed=true; fi
    set -e
}

# exit_with_usage ARGUMENT: prints the comment at the top of the running script. The status is 2
# unless the argument asked for it.
exit_with_usage() {
    sed -n '2,/^[^#]/s/^# \?//p' "build-tools/${0##*/}"
    [[ $1 == --help || $1 == -h ]] || exit 2
    exit 0
}
