# Sourced by the other scripts: installs what is missing on Debian 12, and builds into build/.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

# The packages are Debian's, so the interpreter must be Debian's too.
python=/usr/bin/python3
export PYTHONPATH=$root/python:$build/python${PYTHONPATH:+:$PYTHONPATH}

# Lets checkouts and build folders in different places share compiled objects.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1

product_packages=(
    g++ cmake ninja-build ccache libns3-dev libtorch-dev libopenblas0 libboost-dev libeigen3-dev
    libtomlplusplus-dev nlohmann-json3-dev libcsv-dev libfmt-dev
    python3 python3-distributed python3-jinja2 python3-matplotlib python3-pandas python3-scipy
    python3-tqdm
)

install_packages() {
    local package missing=() as_root=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "This script installs Debian packages. For other systems, see doc/install.md." >&2
        return 1
    fi
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing with apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get -qq update
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# configure FOLDER [CMAKE OPTIONS]
configure() {
    local folder=$1 generator=()
    shift
    [[ -e $folder/CMakeCache.txt ]] || generator=(-G Ninja)
    cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=WARNING "$@"
}

# compile FOLDER [TARGETS]
compile() {
    local folder=$1
    shift
    cmake --build "$folder" --parallel "$(nproc)" ${1:+--target "$@"}
}
