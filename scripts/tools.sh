#!/usr/bin/env bash
# Installs what the checks need: npm packages and the linter into .tools, the rest from the system.
set -euo pipefail
cd "$(dirname "$0")/.."
lint_version=2.16.0

# The linter must be built by the Go that it checks. It compiles while the rest downloads.
install_linter() {
  [[ $(.tools/lint/bin/golangci-lint version 2>/dev/null) == *"$lint_version built with $(go env GOVERSION) "* ]] && return
  echo "Installing golangci-lint $lint_version into .tools/lint"
  GOBIN=$PWD/.tools/lint/bin go install -gcflags=all=-dwarf=false -ldflags='-s -w' \
    "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$lint_version"
}
install_linter &
linter=$!

if [[ $(uname) == Darwin ]]; then
  command -v tmux >/dev/null || brew install tmux
else
  # shellcheck disable=SC2046 # one word for each package
  scripts/system-packages.sh $(sed 's/#.*//' scripts/tools/*.apt)
fi
scripts/npm-tool.sh npm
wait "$linter"
