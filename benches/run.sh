#!/usr/bin/env bash
# Times relata beside its peers in one run, and prints the ratios. docs/speed.md says what is measured.
#
#   benches/run.sh DATA [library|command|npm|training|memory ...]
set -euo pipefail
data=$(cd "${1:?give the folder that holds fewrel/ and prose/}" && pwd)
cd "$(dirname "$0")/.."
# shellcheck source=scripts/tools.sh
source scripts/tools.sh

cargo build --locked --release --bin relata --example library
need_python peers --requirement benches/requirements.txt
need_node_tools
(cd npm && npm pack)
(cd benches && npm ci --ignore-scripts --no-audit --no-fund && npm install --no-save --ignore-scripts ../npm/relata-*.tgz)
python benches/compare.py "${CARGO_TARGET_DIR:-target}/release" "$data" "${@:2}"
