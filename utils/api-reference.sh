#!/usr/bin/env bash
# Builds the API reference of the public headers into build/api. A warning is a failure.
set -euo pipefail
source "$(dirname "$0")/setup.sh"
install_packages "${product_packages[@]}" doxygen
configure "$build"
cd "$root"

headers=()
while read -r name; do
    headers+=("$(find model helper -name "$name")")
done < <(grep -o 'slicing-.*\.h' "$build/include/ns3/slicing-module.h")
HEADERS="${headers[*]}" OUTPUT="$build" doxygen doc/api/Doxyfile
echo "The API reference is $build/api/index.html"
