#!/usr/bin/env bash
# Builds the wheel against conda-forge's PyTorch, installs it, and runs the tests of the bindings
# with Gymnasium and Stable-Baselines3. SLICING_RL_ENV names the conda environment, which
# micromamba makes if it is missing; nothing is installed into it afterwards.
set -euo pipefail
source "$(dirname "$0")/setup.sh"
install_packages "${product_packages[@]}"
unset PYTHONPATH SLICING_SIM SLICING_LEARN_LIBRARY

conda=${SLICING_RL_ENV:-${XDG_CACHE_HOME:-$HOME/.cache}/ns3-slicing/rl}
if [[ ! -x $conda/bin/python ]]; then
    if ! command -v micromamba >/dev/null; then
        echo "Install micromamba, or name a conda environment in SLICING_RL_ENV." >&2
        exit 1
    fi
    micromamba create -q -y -p "$conda" --override-channels -c conda-forge python=3.11 \
        'pytorch=2.7=cpu*' stable-baselines3 gymnasium pybind11 scikit-build-core pip pytest \
        distributed jinja2 matplotlib-base pandas scipy tqdm
fi

# With the flags of build/, and a folder at the same depth, ccache has the module's objects.
work=$root/build-rl
werror=$(grep -s '^SLICING_WERROR:' "$build/CMakeCache.txt" | cut -d= -f2 || true)
rm -rf "$work/dist" "$work/venv"
CMAKE_BUILD_PARALLEL_LEVEL=$(nproc) "$conda/bin/python" -m pip wheel "$root" -q -w "$work/dist" \
    --no-build-isolation --no-deps --no-index -C build-dir="$work" \
    -C cmake.define.SLICING_WERROR="${werror:-OFF}" -C cmake.define.SLICING_TORCH=ON
"$conda/bin/python" -m venv --system-site-packages --without-pip "$work/venv"
"$work/venv/bin/python" -m pip install -q --no-index "$work"/dist/*.whl

# A missing library must fail here, since the tests would only be skipped.
cd "$work"
venv/bin/python -c 'import ns3_slicing.env, stable_baselines3'
venv/bin/python -m pytest -q -rs -o pythonpath= "$root/python/tests/bindings" "$@"
