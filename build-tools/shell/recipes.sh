# shellcheck shell=bash disable=SC2154 # libraries.sh and targets.sh set the variables
# How each library is built, for any target: static, and with only what the runtime uses.
#
# A recipe is a function build_NAME. It starts in an empty folder, and fills `result` with include/,
# lib/, licence.txt and version.txt. Changing one rebuilds that library alone.

# shellcheck disable=SC2034 # for libraries.sh
libraries=(zlib libpng giflib zstd xxhash jansson libcbor libb64 expat SDL2)
# shellcheck disable=SC2034 # a page reads and writes no pictures or maps, and has no window
web_libraries=(zlib zstd xxhash jansson libcbor)

# compile ARCHIVE [FLAGS...] SOURCES...
compile() {
    local archive=$result/lib/$1 word options=() sources=()
    for word in "${@:2}"; do
        if [[ $word == -* ]]; then options+=("$word"); else sources+=("$word"); fi
    done
    printf '%s\0' "${sources[@]}" |
        xargs -0 -n 1 -P "$(nproc)" "$tools-gcc" -c "${compile_flags[@]}" "${options[@]}"
    "$tools-ar" rcsD "$archive" ./*.o
}

# run_cmake SOURCE_FOLDER EXTRA_C_FLAGS [OPTIONS...]
run_cmake() {
    cmake -G Ninja -S "$1" -B cmake-build --toolchain "$home/toolchain/toolchain.cmake" \
        -DCMAKE_BUILD_TYPE=None -DBUILD_SHARED_LIBS=OFF -DCMAKE_INSTALL_LIBDIR=lib \
        "-DCMAKE_INSTALL_PREFIX=$result" "-DCMAKE_C_FLAGS=${compile_flags[*]} $2" \
        "-DCMAKE_EXE_LINKER_FLAGS=${link_flags[*]}" "${@:3}"
    cmake --build cmake-build --parallel "$(nproc)"
    cmake --install cmake-build
    rm -rf "${result:?}"/{bin,share,lib/cmake,lib/pkgconfig}
}

# record LICENCE_FILES...: keeps the version, and the first of the files that exists.
record() {
    echo "$version" >"$result/version.txt"
    while [[ ! -f $1 ]]; do shift; done
    cp "$1" "$result/licence.txt"
}

build_zlib() {
    unpack_source zlib
    compile libz.a {adler32,compress,crc32,deflate,inffast,inflate,inftrees,trees,uncompr,zutil}.c
    cp zlib.h zconf.h "$result/include"
    record LICENSE README
}

build_libpng() {
    unpack_source libpng1.6
    cp scripts/pnglibconf.h.prebuilt pnglibconf.h
    rm pngtest.c
    compile libpng16.a "-I$home/zlib/include" -DPNG_ARM_NEON_OPT=0 png*.c
    cp png.h pngconf.h pnglibconf.h "$result/include"
    record LICENSE
}

build_giflib() {
    unpack_source giflib
    compile libgif.a {dgif_lib,egif_lib,gif_err,gif_hash,gifalloc,openbsd-reallocarray}.c
    cp gif_lib.h "$result/include"
    record COPYING
}

# Only the quickest levels of compression are kept.
build_zstd() {
    unpack_source libzstd
    compile libzstd.a -DZSTD_{DISABLE_ASM,NO_TRACE} \
        -DZSTD_EXCLUDE_{GREEDY,LAZY,LAZY2,BTLAZY2,BTOPT,BTULTRA}_BLOCK_COMPRESSOR \
        lib/{common,compress,decompress}/*.c
    cp lib/zstd.h lib/zstd_errors.h "$result/include"
    record LICENSE
}

# The dispatcher gives the same hashes with the widest vectors that the CPU has. MinGW's gcc cannot
# align those on the stack.
build_xxhash() {
    unpack_source xxhash
    cp xxhash.h "$result/include"
    if [[ $triple == x86_64-linux-gnu ]]; then
        compile libxxhash.a xxhash.c xxh_x86dispatch.c
        cat xxh_x86dispatch.h >>"$result/include/xxhash.h"
    else
        compile libxxhash.a xxhash.c
    fi
    record LICENSE
}

build_jansson() {
    unpack_source jansson
    run_cmake . "" -DJANSSON_{BUILD_DOCS,EXAMPLES}=OFF -DJANSSON_WITHOUT_TESTS=ON \
        -DJANSSON_INSTALL_CMAKE_DIR=lib/cmake -DCMAKE_POLICY_VERSION_MINIMUM=3.5
    record LICENSE
}

build_libcbor() {
    unpack_source libcbor
    # It would turn on link-time optimisation, which ties an archive to one compiler.
    sed -i '/check_ipo_supported(/d' CMakeLists.txt
    run_cmake . "" -D{WITH_EXAMPLES,BUILD_TESTING,SANITIZE,CBOR_PRETTY_PRINTER}=OFF \
        -DCMAKE_POLICY_VERSION_MINIMUM=3.5
    [[ ! -f $result/lib/cbor.lib ]] || mv "$result"/lib/{cbor.lib,libcbor.a}
    record LICENSE.md
}

build_libb64() {
    unpack_source libb64
    # Without Debian's patches it reads one past its table, and takes char to be signed.
    sed -i 's/value_in > decoding_size/value_in >= decoding_size/' src/cdecode.c
    compile libb64.a -Iinclude -fsigned-char src/c{de,en}code.c
    cp -R include/b64 "$result/include"
    record LICENSE
}

build_expat() {
    unpack_source expat
    [[ ! -d expat ]] || cd expat || return
    # Debian's patches test the value of this macro.
    sed -i 's/^#cmakedefine XML_DTD$/& 1/' expat_config.h.cmake
    run_cmake . "" -DEXPAT_{SHARED_LIBS,BUILD_{TOOLS,EXAMPLES,TESTS,DOCS}}=OFF
    record COPYING
}

# It loads X11, Wayland and a sound server only when a game opens its window.
build_SDL2() {
    unpack_source libsdl2
    local flags="-Os -DSDL_HAVE_YUV=0 -DSDL_HAVE_RLE=0" needed part
    # shellcheck disable=SC2191 # these are not assignments
    local options=(-DSDL_STATIC=ON -DSDL_STATIC_PIC=ON -DSDL2_DISABLE_SDL2MAIN=ON
        -DSDL_{SHARED,TEST,CCACHE,RPATH,3DNOW,MMX,ARTS,ESD,JACK,NAS,OSS,SNDIO,PIPEWIRE}=OFF
        -DSDL_{LIBSAMPLERATE,IBUS,VULKAN,POWER,LOCALE,RPI,VIVANTE,WAYLAND_QT_TOUCH}=OFF)
    case $system in
    Linux)
        local desktop=/usr/lib/$tools
        if ! is_native; then
            # SDL reads only the names and symbols of these; their headers are this machine's.
            unpack_binaries "$debian_architecture" "$PWD/desktop" libx{11,ext,cursor,i,randr}-dev \
                libx{render,fixes,ss,kbcommon}-dev lib{wayland,decor-0,asound2,pulse}-dev
            desktop=$PWD/desktop$desktop
            options+=(-DSDL_KMSDRM=OFF)
        fi
        flags+=" -fno-asynchronous-unwind-tables -fno-unwind-tables"
        options+=("-DCMAKE_LIBRARY_PATH=$desktop")
        link_flags+=("-L$desktop" "-Wl,--allow-shlib-undefined,-rpath-link,$desktop")
        needed=(VIDEO_DRIVER_X11_DYNAMIC AUDIO_DRIVER_ALSA_DYNAMIC)
        ;;
    Windows)
        options+=(-DSDL_OPENGLES=OFF)
        needed=(VIDEO_RENDER_D3D AUDIO_DRIVER_WASAPI JOYSTICK_XINPUT)
        ;;
    esac
    run_cmake . "$flags" "${options[@]}"
    # SDL leaves out without a word whatever it cannot find.
    for part in "${needed[@]}"; do
        grep "^#define SDL_$part " "$result/include/SDL2/SDL_config.h"
    done
    # Debian's file also covers the code of others that SDL holds.
    record debian/copyright LICENSE.txt
}

# Only for the unit tests of a target that Debian has no packages for.
build_cmocka() {
    unpack_source cmocka
    run_cmake . "" -D{WITH_EXAMPLES,UNIT_TESTING}=OFF
    record COPYING
}
