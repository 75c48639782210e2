#!/usr/bin/env bash
# Installs what is missing, builds, and times the cell beside its peers. The arguments are those of
# benchmarks/cell.py; with none, it makes all tables.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

install_packages "${product_packages[@]}"
configure "$build" -DSLICING_BENCHMARKS=ON
compile "$build" slicing-sim cell-peers
"$python" "$root/utils/benchmarks/cell.py" "$@"
