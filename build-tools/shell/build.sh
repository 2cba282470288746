# shellcheck shell=bash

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

# print_usage: the comment at the top of the running script.
print_usage() {
    sed -n '2,/^[^#]/s/^# \?//p' "build-tools/${0##*/}"
}
