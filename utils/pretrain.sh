#!/usr/bin/env bash
# Remakes the pretrained weights of the factored agent, and builds the module with them. Arguments
# go to slicing-pretrain, as in --seed=2.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

install_packages "${product_packages[@]}"
configure "$build"
compile "$build" slicing-pretrain
"$build/bin/slicing-pretrain" --out="$root/model/agent/factored/slicing-value-weights.inc" "$@"
compile "$build" slicing-sim
