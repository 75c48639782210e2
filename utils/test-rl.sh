#!/usr/bin/env bash
# Builds the wheel against conda-forge's PyTorch, installs it, and runs the tests of the bindings
# with Gymnasium and Stable-Baselines3. SLICING_RL_ENV may name a conda environment of your own;
# nothing is installed into it.
set -euo pipefail
source "$(dirname "$0")/setup.sh"
install_packages "${product_packages[@]}"
unset PYTHONPATH SLICING_SIM SLICING_LEARN_LIBRARY

find_conda_environment

# With the flags of build/, and a folder at the same depth, ccache has the module's objects.
work=$root/build-rl
werror=$(grep -s '^SLICING_WERROR:' "$build/CMakeCache.txt" | cut -d= -f2 || true)
rm -rf "$work/dist" "$work/venv"
CMAKE_BUILD_PARALLEL_LEVEL=$jobs "$conda/bin/python" -m pip wheel "$root" -q -w "$work/dist" \
    --no-build-isolation --no-deps --no-index -C build-dir="$work" \
    -C cmake.define.SLICING_WERROR="${werror:-OFF}" -C cmake.define.SLICING_TORCH=ON
"$conda/bin/python" -m venv --system-site-packages --without-pip "$work/venv"
"$work/venv/bin/python" -m pip install -q --no-index "$work"/dist/*.whl

# A missing library must fail here, since the tests would only be skipped.
cd "$work"
venv/bin/python -c 'import ns3_slicing.env, stable_baselines3'
venv/bin/python -m pytest -q -rs -o pythonpath= "$root/python/tests/bindings" "$@"
venv/bin/python -m pytest -q -rs -o pythonpath= "$root/python/tests/manual/test_listings.py" \
    -k test_python_listing_runs
