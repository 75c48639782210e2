#!/usr/bin/env bash
# Installs what is missing, builds, and runs the default scenario with a learning agent beside
# static shares. The results go to build/demo, which each call replaces.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

install_packages "${product_packages[@]}"
configure "$build"
compile "$build" slicing-sim

out=$build/demo
for agent in static factored; do
    "$build/bin/slicing-sim" --scenario=default --agent=$agent --out="$out/$agent" --overwrite
    echo
done
page=$("$python" -m ns3_slicing report "$out/static" "$out/factored" --out "$out/report" \
    --baseline static --title "The default scenario")
echo "Open this page in a browser: $page"
