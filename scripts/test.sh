#!/usr/bin/env bash
# Sets up what is missing and runs the tests: native, wasm, the npm package and the demo page.
#
#   scripts/test.sh native   only the first of these
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/tools.sh
source scripts/tools.sh

need_adapter
cargo test --locked --release --package relata --package relata-cli --features relata-cli/ndarray
if [[ ${1:-} == native ]]; then exit; fi

export RELATA=${CARGO_TARGET_DIR:-$PWD/target}/release/relata
scripts/test-wasm.sh
need_node_tools
(cd npm && npm pack)
web/build.sh
npm test
