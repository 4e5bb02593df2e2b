#!/usr/bin/env bash
# Runs the tests of crates/relata-wasm in headless Chromium, against the native command's answers.
#
#   scripts/test-wasm.sh [cpu|webgpu]   on one device, or by default on both
#   scripts/test-wasm.sh update         records the native answers anew, after a change to the model
#
# RELATA is the native command. CHROMIUM is the browser, where chromedriver does not find it.
set -euo pipefail
cd "$(dirname "$0")/.."
crate=crates/relata-wasm
task=$crate/tests/task

case ${1:-both} in
  both) devices=(cpu webgpu) ;;
  cpu | webgpu | update) devices=("$1") ;;
  *)
    echo "usage: $0 [cpu|webgpu|update]" >&2
    exit 2
    ;;
esac

# This comes before web-tools.sh, which may change the toolchain and does change the target folder.
read -ra relata <<<"${RELATA:-cargo run --release --}"
RELATA_NATIVE_ANSWERS=$("${relata[@]}" classify --model models/relata.safetensors --device cpu --format jsonl \
  --examples $task/examples.jsonl --relations $task/relations.json $task/pairs.jsonl)
export RELATA_NATIVE_ANSWERS
if [[ ${1:-} == update ]]; then
  echo "$RELATA_NATIVE_ANSWERS" >$task/native.jsonl
  exit
fi

# shellcheck source=scripts/web-tools.sh
source scripts/web-tools.sh
need_wasm_pack
need_browser

if [[ -n ${CHROMIUM:-} ]]; then
  WASM_BINDGEN_TEST_WEBDRIVER_JSON=$(mktemp)
  export WASM_BINDGEN_TEST_WEBDRIVER_JSON
  trap 'rm -f "$WASM_BINDGEN_TEST_WEBDRIVER_JSON"' EXIT
  sed "s|\"args\"|\"binary\": \"$CHROMIUM\", &|" $crate/webdriver.json >"$WASM_BINDGEN_TEST_WEBDRIVER_JSON"
fi

for device in "${devices[@]}"; do
  features=
  if [[ $device == webgpu ]]; then features=webgpu; fi
  wasm-pack test --headless --chrome --mode no-install $crate --locked --profile web --features="$features" \
    -- --nocapture
done
