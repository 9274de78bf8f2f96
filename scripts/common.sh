# shellcheck shell=bash
# Shared by the scripts here. All that it prints goes to standard error, which keeps a program's output clean.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(
    g++ cmake ninja-build ccache
    qt6-base-dev qt6-svg-dev qt6-qpa-plugins libgl-dev fonts-dejavu-core
    libqcustomplot-dev libqcustomplot2.1-qt6
    libeigen3-dev libfmt-dev libfast-float-dev nlohmann-json3-dev libcli11-dev
    pkgconf libarchive-dev zlib1g-dev libmatio-dev libhdf5-dev
)

# Installs those of the named packages that are missing, and says so first.
install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt-get. If the build fails, install your system's form of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    echo "SparseScope needs these packages, and will now install them with apt-get: ${missing[*]}" >&2
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "That needs root, and there is no sudo. Install them as root, and run this again." >&2
            exit 3
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq >&2 </dev/null
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# Builds the named targets, or all of them. SPARSESCOPE_PRESET names a preset to configure with.
build() {
    install_missing "${build_packages[@]}"
    if [[ -n ${SPARSESCOPE_PRESET:-} || ! -f $root/build/CMakeFiles/cmake.check_cache || ! -f $root/build/build.ninja ]]; then
        cmake -S "$root" --preset "${SPARSESCOPE_PRESET:-release}" >&2
    fi
    cmake --build "$root/build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${@:-all}" >&2 </dev/null
}
