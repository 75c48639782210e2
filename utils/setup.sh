# Sourced by the other scripts: installs what is missing on Debian 12, and builds into build/.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
cache=${XDG_CACHE_HOME:-$HOME/.cache}/ns3-slicing
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# The packages are Debian's, so the interpreter must be Debian's too.
python=/usr/bin/python3
export PYTHONPATH=$root/python:$build/python${PYTHONPATH:+:$PYTHONPATH}

# Lets checkouts and build folders in different places share compiled objects.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1

product_packages=(
    g++ cmake ninja-build ccache libns3-dev libtorch-dev libopenblas0 libboost-dev libeigen3-dev
    libtomlplusplus-dev nlohmann-json3-dev libcsv-dev libpcap-dev libfmt-dev
    python3 python3-distributed python3-jinja2 python3-matplotlib python3-pandas python3-scipy
    python3-tqdm
)
test_packages=(
    "${product_packages[@]}" libgtest-dev libgmock-dev python3-pytest pybind11-dev python3-dev
    python3-sphinx python3-myst-parser
)

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_packages() {
    local package missing=()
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
    echo "Installing with apt-get: ${missing[*]}"
    as_root apt-get -qq update
    as_root env DEBIAN_FRONTEND=noninteractive \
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
    cmake --build "$folder" --parallel "$jobs" ${1:+--target "$@"}
}

# run_tests FOLDER [CTEST OPTIONS]
run_tests() {
    ctest --test-dir "$1" --parallel "$jobs" --output-on-failure --no-tests=error --progress "${@:2}"
}

# Sets $conda to an environment with what Debian 12 lacks: the one that SLICING_RL_ENV names, or
# else one in the cache, which micromamba makes.
find_conda_environment() {
    conda=${SLICING_RL_ENV:-$cache/rl}
    local packages=(
        python=3.11 'pytorch=2.7=cpu*' stable-baselines3 gymnasium pybind11 scikit-build-core pip
        pytest distributed jinja2 matplotlib-base pandas scipy tqdm
        ruff=0.16 mypy=2.3 pandas-stubs
    )
    if [[ -n ${SLICING_RL_ENV:-} ]] || grep -qsxF "${packages[*]}" "$conda/packages.txt"; then
        return
    fi
    if ! command -v micromamba >/dev/null; then
        echo "Install micromamba, or name a conda environment in SLICING_RL_ENV." >&2
        return 1
    fi
    echo "Installing with micromamba into $conda: ${packages[*]}"
    rm -rf "$conda"
    micromamba create -q -y -p "$conda" --override-channels -c conda-forge "${packages[@]}"
    echo "${packages[*]}" >"$conda/packages.txt"
}
