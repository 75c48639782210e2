#!/usr/bin/env bash
# Installs what is missing, builds, and runs a cell with fading under the default agent and under
# the margin rule. The results go to build/demo, which each call replaces.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

install_packages "${product_packages[@]}"
configure "$build"
compile "$build" slicing-sim

out=$build/demo
for agent in margin factored; do
    "$build/bin/slicing-sim" --scenario=mixed-cell --agent=$agent --out="$out/$agent" --overwrite
    echo
done
page=$("$python" -m ns3_slicing report "$out/margin" "$out/factored" --out "$out/report" \
    --baseline margin --title "Five slices in an urban cell")
echo "Open this page in a browser: $page"
