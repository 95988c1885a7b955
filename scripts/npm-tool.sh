#!/usr/bin/env bash
# npm-tool.sh NAME installs the packages of scripts/tools/NAME.json into .tools/NAME, unless they are there.
set -euo pipefail
cd "$(dirname "$0")/.."
manifest=scripts/tools/$1.json dir=.tools/$1
cmp -s "$manifest" "$dir/installed.json" && exit
command -v npm >/dev/null || { echo "npm is missing; install Node.js 26 or later" >&2; exit 1; }
echo "Installing $manifest into $dir"
mkdir -p "$dir"
cp "$manifest" "$dir/package.json"
npm install --prefix "$dir" --engine-strict --no-audit --no-fund --no-package-lock --loglevel=error
cp "$manifest" "$dir/installed.json"
