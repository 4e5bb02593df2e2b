#!/usr/bin/env bash
# Builds the CPU module and the WebGPU module, with wasm-bindgen's glue for each, into npm/build/.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/web-tools.sh
source scripts/web-tools.sh

build() {
  local device=$1 features=$2
  local module=$CARGO_TARGET_DIR/wasm32-unknown-unknown/web/relata_wasm.wasm stamp=npm/build/$device.stamp inputs
  cargo build --locked -p relata-wasm --target wasm32-unknown-unknown --profile web --features "$features"
  inputs=$(cat "$module" npm/scripts/build-wasm.sh | cksum)
  if [[ -f $stamp && $(<"$stamp") == "$inputs" ]]; then return; fi
  rm -f "$stamp"
  # build-js.js wraps the glue in a function, which only the no-modules form allows.
  wasm-bindgen "$module" --out-dir npm/build --out-name "$device" --target no-modules --no-typescript \
    --omit-default-module-path --remove-name-section --remove-producers-section
  echo "$inputs" >"$stamp"
}

build cpu ""
build webgpu webgpu
