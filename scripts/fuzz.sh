#!/usr/bin/env bash
# fuzz.sh TIME runs every fuzz target for that long, such as 2m.
set -euo pipefail
cd "$(dirname "$0")/.."
failed=0
while IFS=: read -r file target; do
  echo "$(dirname "$file") $target"
  if output=$(go test "./$(dirname "$file")" -run '^$' -fuzz "^$target\$" -fuzztime "$1" -fuzzminimizetime 10x 2>&1) ||
    # Go can report the end of the time as a failure (golang/go#75804). A real one saves its input.
    [[ $output == *"context deadline exceeded"* && $output != *"Failing input"* ]]; then
    grep '^fuzz: ' <<<"$output" | tail -n 1
  else
    tail -n 30 <<<"$output"
    failed=1
  fi
done < <(grep -rEo --include '*_test.go' '^func Fuzz\w+' app core | sed 's/func //')
exit "$failed"
