#!/usr/bin/env bash
# Installs what is missing, builds, and runs the C++ and Python tests. The tests on real traces
# run if SLICING_DATA names the folder that holds the data sets, and are skipped otherwise.
# Arguments go to CMake, as in -DSLICING_WERROR=ON.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

install_packages "${test_packages[@]}"
configure "$build" -DSLICING_TESTS=ON -DSLICING_PYTHON=ON -DPython_EXECUTABLE="$python" "$@"
compile "$build"

run_tests "$build"
cd "$root"
"$python" -m pytest -q -rs
