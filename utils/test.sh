#!/usr/bin/env bash
# Installs what is missing, builds, and runs the C++ and Python tests. The tests on real traces
# run if SLICING_DATA names the folder that holds the data sets, and are skipped otherwise.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

install_packages "${product_packages[@]}" libgtest-dev libgmock-dev python3-pytest \
    pybind11-dev python3-dev
configure "$build" -DSLICING_TESTS=ON -DSLICING_PYTHON=ON -DPython_EXECUTABLE="$python"
compile "$build"

ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error --progress
cd "$root"
"$python" -m pytest -q -rs
