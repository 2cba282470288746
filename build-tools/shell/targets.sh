# shellcheck shell=bash disable=SC2034 # the variables are for the scripts that source this one
# The systems that games can be built for.

# Triple            System   Prefix of its tools  Debian's name  conda-forge's old glibc
targets="
x86_64-linux-gnu    Linux    x86_64-linux-gnu     amd64          sysroot_linux-64=2.17
aarch64-linux-gnu   Linux    aarch64-linux-gnu    arm64          sysroot_linux-aarch64=2.17
x86_64-windows-gnu  Windows  x86_64-w64-mingw32
web                 Web      wasm32-wasi
"

# choose_target TRIPLE: sets a variable for each column. Fails if there is no such row.
choose_target() {
    read -r triple system tools debian_architecture old_glibc < <(grep "^$1 " <<<"$targets")
}

is_native() {
    [[ $triple == "$(uname -m)-linux-gnu" ]]
}
