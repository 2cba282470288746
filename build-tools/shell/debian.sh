# shellcheck shell=bash disable=SC2154 # the caller sets `scratch`
# Takes packages from the system's own mirror. It needs no root, and leaves the system's package
# sources and architectures as they are.

# Debian's newest release, whose source packages are considered beside the system's own.
newest_release=trixie

# private_apt FOLDER PROGRAM ARGUMENTS...: apt-get or apt-cache with the sources in FOLDER/sources
# and lists of its own, downloading to the current folder.
private_apt() {
    local folder=$1 program=$2
    shift 2
    mkdir -p "$folder"/{lists/partial,cache}
    "$program" -qq -o Acquire::Retries=3 -o "APT::Sandbox::User=$(id -un)" \
        -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$folder/sources" \
        -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder/cache" "$@"
}

# copy_apt_sources FOLDER PREFIX SED_SCRIPT
copy_apt_sources() {
    local list
    mkdir -p "$1/sources"
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
        [[ ! -f $list ]] || sed -E "$3" "$list" >"$1/sources/$2${list##*/}"
    done
}

list_source_packages() {
    local folder=$scratch/source-lists release
    [[ ! -d $folder ]] || return 0
    local as_source='s/^Types:.*/Types: deb-src/; /^deb-src /d; s/^deb /deb-src /'
    copy_apt_sources "$folder" "" "$as_source"
    # shellcheck disable=SC1091 # the system's
    release=$(source /etc/os-release && [[ $ID == debian ]] && echo "${VERSION_CODENAME-}") || true
    if [[ -n $release && $release != "$newest_release" ]]; then
        copy_apt_sources "$folder" newest- "$as_source; s/ $release/ $newest_release/g"
    fi
    # A third party's list may offer no source; only a download shows whether that matters.
    private_apt "$folder" apt-get update || true
}

# Newest first.
source_versions() {
    private_apt "$scratch/source-lists" apt-cache madison "$1" |
        awk '{ print $3 }' | sort --version-sort --reverse --unique
}

# download_source PACKAGE: prints a folder that is named after the version, and holds upstream's
# archive. Mirrors often lack files that they list. The newest version that comes with Debian's
# patches is best, since those mend security faults; failing that, the newest that comes at all.
download_source() {
    local version folder unpatched=
    for version in $(source_versions "$1"); do
        folder=$scratch/downloads/$1/$version
        if [[ ! -d $folder ]]; then
            mkdir -p "$folder"
            (cd "$folder" && private_apt "$scratch/source-lists" apt-get source --download-only \
                --only-source "$1=$version" >&2) || true
            # apt checks each file against the signed list, and renames one that fails.
            rm -f "$folder"/*.{FAILED,asc}
        fi
        compgen -G "$folder/*.orig.tar.*" >/dev/null || continue
        if compgen -G "$folder/*.debian.tar.*" >/dev/null; then
            echo "$folder"
            return
        fi
        unpatched=${unpatched:-$folder}
    done
    [[ -n $unpatched ]] || { echo "The mirror has no source of $1." >&2 && return 1; }
    echo "$unpatched"
}

# unpack_source PACKAGE: into the current folder. Sets `version` to words that say what it is.
unpack_source() {
    local folder name
    list_source_packages
    folder=$(download_source "$1")
    version=${folder##*/}
    tar -xf "$folder"/*.orig.tar.* --strip-components=1 --no-same-owner
    if ! compgen -G "$folder/*.debian.tar.*" >/dev/null; then
        version=${version#*:}
        version="${version%-*}, as its authors released it"
        return
    fi
    version="$version, with Debian's patches"
    tar -xf "$folder"/*.debian.tar.* --no-same-owner
    [[ -f debian/patches/series ]] || return 0
    while read -r name _ || [[ -n $name ]]; do
        [[ -z $name || $name == \#* ]] || patch -p1 --batch --input "debian/patches/$name"
    done <debian/patches/series
}

# unpack_binaries ARCHITECTURE FOLDER DEV_PACKAGES...: with the libraries that they name. Installing
# them instead would bring a second copy of much of the system, and would fail whenever the two
# architectures are a version apart.
unpack_binaries() {
    local architecture=$1 folder=$2 lists=$scratch/$1-lists package packages
    shift 2
    mapfile -t packages < <(printf '%s\n' "$@" && apt-cache depends --important "$@" |
        awk '$1 == "Depends:" && $2 ~ /^(lib|zlib)/ && $2 !~ /-(dev|bin)$|^libc6/ { print $2 }')
    local apt=(private_apt "$lists" apt-get -o "APT::Architectures::=$architecture")
    if [[ ! -d $lists ]]; then
        copy_apt_sources "$lists" "" ""
        "${apt[@]}" update || true
    fi
    mkdir -p "$folder"
    (cd "$folder" && "${apt[@]}" download "${packages[@]/%/:$architecture}")
    for package in "$folder"/*.deb; do
        dpkg-deb --extract "$package" "$folder"
    done
}
