# shellcheck shell=bash disable=SC2154 # targets.sh sets the columns, and the caller `scratch`
# Prepares what games link, in a folder for each target. Dependencies.cmake reads the result:
#
#     TRIPLE/toolchain/   how CMake compiles for the target
#     TRIPLE/glibc/       an old glibc to compile and link against, if micromamba could fetch one
#     TRIPLE/LIBRARY/     one for each of recipes.sh
#     TRIPLE/stand-ins/   Debian's packages for another CPU, if a library could not be built
#
# Each of these parts has a stamp, and is made again only when what it is made from changes.

source build-tools/shell/targets.sh
source build-tools/shell/debian.sh
source build-tools/shell/recipes.sh

library_home=$(realpath -ms "${CARTC_LIBRARY_HOME:-/usr/local/lib/cartc-libraries}")

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

as_owner_of_libraries() {
    mkdir -p "$library_home" 2>/dev/null || true
    if [[ -w $library_home ]]; then "$@"; else as_root "$@"; fi
}

# make_part FUNCTION [ARGUMENTS...]
make_part() {
    mkdir -p "$result"/{include,lib} "$work"
    cd "$work" || return
    "$@"
    find "$result" -type d -empty -delete
}

# install_part NAME INPUTS MESSAGE FUNCTION [ARGUMENTS...]: has the function fill `result`, which
# becomes the part, unless the same function already did with the same inputs. Sets `has_passed`.
install_part() {
    local folder=$home/$1 result=$scratch/result work=$scratch/work stamp
    stamp=$({ echo "$2" && declare -f "$4"; } | cksum)
    has_passed=true
    [[ -f $folder/stamp && $(<"$folder/stamp") == "$stamp" ]] && return
    [[ -z $3 ]] || echo "$3"
    attempt make_part "${@:4}" >"$scratch/log" 2>&1
    if $has_passed; then
        echo "$stamp" >"$result/stamp"
        chmod -R a+rX "$result"
        as_owner_of_libraries install -d -m 755 "$library_home" "$home"
        as_owner_of_libraries rm -rf "$folder.new"
        as_owner_of_libraries cp -R --preserve=mode "$result" "$folder.new"
        as_owner_of_libraries rm -rf "$folder"
        as_owner_of_libraries mv "$folder.new" "$folder"
    else
        tail -n 20 "$scratch/log" >&2
    fi
    rm -rf "$result" "$work"
}

write_toolchain() {
    cat >"$result/toolchain.cmake" <<END
set(CARTC_TARGET $triple)
set(CMAKE_SYSTEM_NAME $system)
set(CMAKE_SYSTEM_PROCESSOR ${triple%%-*})
set(CMAKE_C_COMPILER $tools-gcc)
# Some libraries ask for C++ without using it.
set(CMAKE_CXX_COMPILER $tools-gcc)
set(CMAKE_CXX_COMPILER_FORCED ON)
END
    [[ $system == Linux ]] || cat >>"$result/toolchain.cmake" <<END
set(CMAKE_RC_COMPILER $tools-windres)
set(CMAKE_SYSTEM_IGNORE_PREFIX_PATH / /usr /usr/local)
set(ENV{PKG_CONFIG_LIBDIR} /usr/$tools/lib/pkgconfig)
END
}

# The recipes call a target's tools by gcc's names, so clang's get those too.
write_web_toolchain() {
    cat >"$result/toolchain.cmake" <<END
set(CARTC_TARGET $triple)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET $tools)
set(CMAKE_CXX_COMPILER clang)
set(CMAKE_CXX_COMPILER_FORCED ON)
END
    printf '#!/bin/sh\nexec %s "$@"\n' "clang --target=$tools" >"$result/$tools-gcc"
    printf '#!/bin/sh\nexec %s "$@"\n' llvm-ar >"$result/$tools-ar"
    chmod +x "$result/$tools"-*
}

# fetch_from_conda FOLDER PACKAGES...
fetch_from_conda() {
    micromamba create --quiet --yes --no-deps --override-channels --channel conda-forge --prefix "$@"
}

# The files go in one folder, and name each other without a path, so that the folder can be copied.
fetch_glibc() {
    local name
    fetch_from_conda "$PWD/conda" "$old_glibc"
    cd conda/*/sysroot || return
    cp -RL usr/include "$result"
    # clang's limits.h goes on to this system's, which expects the macro.
    echo "#define __GLIBC_USE(feature) 0" >>"$result/include/features.h"
    cp -L lib64/{ld-linux*,lib{c,m,dl,rt,pthread}.so.?} \
        usr/lib64/{{S,}crt1.o,crt[in].o,lib{c,pthread}_nonshared.a} "$result/lib"
    cd "$result/lib" || return
    echo "GROUP(libc.so.6 libc_nonshared.a AS_NEEDED($(echo ld-linux*)))" >libc.so
    echo "GROUP(libpthread.so.0 libpthread_nonshared.a)" >libpthread.so
    for name in m dl rt; do
        echo "INPUT($(echo "lib$name.so".?))" >"lib$name.so"
    done
    echo "${old_glibc#*=}" >"$result/version.txt"
}

# For the tests, which open a window under the old glibc. This system's X11 needs a newer one.
fetch_old_x11() {
    CONDA_OVERRIDE_GLIBC=${old_glibc#*=} fetch_from_conda "$PWD/conda" xorg-libx{11,ext,au,dmcp} libxcb
    cp -L conda/lib/lib{X11,Xext,Xau,Xdmcp,xcb}.so.? "$result/lib"
}

# unpack_stand_ins DEV_PACKAGES...: for another CPU, whose packages are not installed.
unpack_stand_ins() {
    unpack_binaries "$debian_architecture" "$PWD" "$@"
    cp -a usr/include/. "$result/include"
    cp -a "usr/lib/$tools/." "$result/lib"
}

prepare_glibc() {
    if [[ -n $old_glibc ]] && command -v micromamba >/dev/null; then
        install_part glibc "$old_glibc" "Fetching glibc ${old_glibc#*=} for $triple" fetch_glibc
        $has_passed || echo "Could not fetch it, so games will need this system's glibc." >&2
    fi
    if [[ -d $home/glibc ]]; then
        compile_flags+=(-isystem "$home/glibc/include")
        link_flags+=("-B$home/glibc/lib" "-L$home/glibc/lib")
    fi
}

# build_library NAME: sets `has_passed`.
build_library() {
    local inputs message="Building $1 for $triple"
    [[ $1 != SDL2 ]] || message+=", which takes a few minutes"
    inputs="$(declare -f compile run_cmake) ${compile_flags[*]} ${link_flags[*]}"
    # Its folder differs each time, so this flag stays out of the inputs.
    local compile_flags=("${compile_flags[@]}" "-ffile-prefix-map=$scratch/work/=")
    # shellcheck disable=SC2034 # a recipe may add to its own copy
    local link_flags=("${link_flags[@]}")
    install_part "$1" "$inputs" "$message" "build_$1"
}

# prepare_target TRIPLE: lists in `failed` the libraries that could not be built.
prepare_target() {
    local name
    failed=()
    if ! choose_target "$1"; then
        failed=("${libraries[@]}")
        return
    fi
    home=$library_home/$triple
    compile_flags=(-O2 -DNDEBUG -fPIC -ffunction-sections -fdata-sections)
    link_flags=()
    # The printf of Windows is older than C99.
    [[ $system != Windows ]] || compile_flags+=(-D__USE_MINGW_ANSI_STDIO)
    local wanted=("${libraries[@]}")
    if [[ $system == Web ]]; then
        wanted=("${web_libraries[@]}")
        compile_flags=(-O2 -DNDEBUG)
        install_part toolchain "$system $tools" "" write_web_toolchain
        tools=$home/toolchain/$tools
    else
        install_part toolchain "$system $tools" "" write_toolchain
    fi
    prepare_glibc
    for name in "${wanted[@]}"; do
        build_library "$name"
        $has_passed || failed+=("$name")
    done
}
