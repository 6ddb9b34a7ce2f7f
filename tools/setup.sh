#!/usr/bin/env bash
# Usage: tools/setup.sh [build|python|test|lint]
# Installs the Debian or Ubuntu packages that are missing for that job, through sudo unless root.
set -euo pipefail

packages=(build-essential cmake pkg-config libsuitesparse-dev libzstd-dev libxxhash-dev
    libjansson-dev libarchive-dev zlib1g-dev libmatio-dev libpng-dev)
case ${1:-build} in
lint) packages+=(clang libomp-dev clang-format clang-tidy shellcheck git) ;&
test) packages+=(libcriterion-dev libgraphblas-dev time zstd xz-utils bzip2 zip file
    libopenmpi-dev openmpi-bin) ;&
python) packages+=(python3-dev python3-venv) ;;
esac

missing=()
for package in "${packages[@]}"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
        missing+=("$package")
    fi
done
((${#missing[@]} > 0)) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
((EUID == 0)) || apt=(sudo "${apt[@]}")
echo "Installing ${missing[*]}" >&2
"${apt[@]}" update
"${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
