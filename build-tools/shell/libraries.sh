# shellcheck shell=bash
# Prepares the libraries that the system's own packages cannot give. Each function fills a folder,
# needs no root, and leaves the system's package sources and architectures as they are.

# private_apt SCRATCH ARGUMENTS...: apt-get with lists of its own, downloading to SCRATCH.
private_apt() {
    local scratch=$1
    shift
    mkdir -p "$scratch"/{lists/partial,cache}
    (cd "$scratch" && apt-get -qq -o Acquire::Retries=3 -o "APT::Sandbox::User=$(id -un)" \
        -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch/cache" "$@")
}

# fetch_sdl2 SCRATCH: unpacks the distribution's source package into SCRATCH/sdl2.
fetch_sdl2() {
    local scratch=$1 list
    mkdir -p "$scratch"/{sources,sdl2}
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
        if [[ -f $list ]]; then
            sed -E 's/^Types:.*/Types: deb-src/; /^deb-src /d; s/^deb /deb-src /' "$list" \
                >"$scratch/sources/${list##*/}"
        fi
    done
    local sources=(-o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$scratch/sources")
    # A third party's list may offer no source; only the next step shows whether that matters.
    private_apt "$scratch" "${sources[@]}" update || true
    private_apt "$scratch" "${sources[@]}" source --download-only libsdl2
    tar -xf "$scratch"/libsdl2_*.orig.tar.*z -C "$scratch/sdl2" --strip-components=1
}

# build_sdl2 SCRATCH FOLDER [CMAKE OPTIONS...]: a small static SDL2 that needs only glibc, and
# loads X11, Wayland and a sound server when a game opens its window.
build_sdl2() {
    local scratch=$1 folder=$2 part
    shift 2
    fetch_sdl2 "$scratch"
    local flags="-Os -DNDEBUG -ffunction-sections -fdata-sections -ffile-prefix-map=$scratch/="
    flags+=" -fno-asynchronous-unwind-tables -fno-unwind-tables -DSDL_HAVE_YUV=0 -DSDL_HAVE_RLE=0"
    local options=(-DCMAKE_BUILD_TYPE=None "-DCMAKE_C_FLAGS=$flags" -DCMAKE_INSTALL_LIBDIR=lib
        "-DCMAKE_INSTALL_PREFIX=$folder" -DSDL_STATIC=ON -DSDL_STATIC_PIC=ON
        -DSDL2_DISABLE_SDL2MAIN=ON)
    for part in SHARED TEST CCACHE RPATH 3DNOW MMX ARTS ESD JACK NAS OSS SNDIO LIBSAMPLERATE IBUS \
        VULKAN POWER LOCALE RPI VIVANTE WAYLAND_QT_TOUCH; do
        options+=("-DSDL_$part=OFF")
    done
    cmake -G Ninja -S "$scratch/sdl2" -B "$scratch/build" "${options[@]}" "$@"
    cmake --build "$scratch/build" --parallel "$(nproc)"
    cmake --install "$scratch/build"
    rm -rf "${folder:?}"/{bin,share,lib/cmake,lib/pkgconfig}
    # SDL leaves out without a word whatever it cannot find.
    for part in VIDEO_DRIVER_X11 AUDIO_DRIVER_ALSA; do
        grep "^#define SDL_${part}_DYNAMIC " "$folder/include/SDL2/SDL_config.h"
    done
}

# unpack_arm64 SCRATCH FOLDER DEV_PACKAGES...: their :arm64 builds, with the libraries that they
# name. Installing them instead would bring a second copy of much of the system, and would fail
# whenever the two architectures are a version apart.
unpack_arm64() {
    local scratch=$1 folder=$2 package packages
    shift 2
    mapfile -t packages < <(printf '%s\n' "$@" && apt-cache depends --important "$@" |
        awk '$1 == "Depends:" && $2 ~ /^(lib|zlib)/ && $2 !~ /-(dev|bin)$|^libc6/ { print $2 }')
    local architecture=(-o APT::Architectures::=arm64)
    private_apt "$scratch" "${architecture[@]}" update || true
    private_apt "$scratch" "${architecture[@]}" download "${packages[@]/%/:arm64}"
    for package in "$scratch"/*.deb; do
        dpkg-deb --extract "$package" "$scratch/root"
    done
    mkdir -p "$folder/lib"
    cp -a "$scratch/root/usr/include" "$folder"
    cp -a "$scratch/root/usr/lib/aarch64-linux-gnu/." "$folder/lib"
}

prepare_native() {
    build_sdl2 "$1/sdl2" "$2"
}

# prepare_arm SCRATCH FOLDER LINKED_PACKAGES...
prepare_arm() {
    local scratch=$1 folder=$2
    shift 2
    unpack_arm64 "$scratch/linked" "$folder" "$@"
    # SDL reads only the names and symbols of these; their headers are the same as this machine's.
    unpack_arm64 "$scratch/loaded" "$scratch/desktop" libx11-dev libxext-dev libxcursor-dev \
        libxi-dev libxrandr-dev libxrender-dev libxfixes-dev libxss-dev libwayland-dev \
        libxkbcommon-dev libdecor-0-dev libasound2-dev libpulse-dev
    CC=aarch64-linux-gnu-gcc CXX=aarch64-linux-gnu-gcc CFLAGS='' \
        LDFLAGS="-L$scratch/desktop/lib -Wl,--allow-shlib-undefined" \
        build_sdl2 "$scratch/sdl2" "$folder" -DCMAKE_SYSTEM_NAME=Linux \
        -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CXX_COMPILER_FORCED=ON -DSDL_KMSDRM=OFF \
        "-DCMAKE_LIBRARY_PATH=$scratch/desktop/lib"
}
