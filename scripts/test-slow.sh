#!/usr/bin/env bash
# The slower checks: graph files in other libraries, installs outside the checkout, and bundlers.
#
#   scripts/test-slow.sh [graphs|install|bundlers ...]
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
# shellcheck source=scripts/tools.sh
source scripts/tools.sh
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

graphs() {
  cargo build --locked --release --no-default-features
  need_python graphs networkx rdflib
  python tests/slow/graphs.py "$CARGO_TARGET_DIR/release/relata"
}

# Both use what is committed, as someone with only the repository's URL would.
install() (
  cd "$scratch"
  cargo install --locked --no-default-features --git "file://$root" --root . relata-cli
  bin/relata classify --examples "$root/examples/companies/examples.jsonl" "$root/examples/companies/pairs.jsonl" |
    grep --max-count=1 '"relation":"founded"'

  cargo new --vcs none program && cd program
  cargo add relata --git "file://$root" --no-default-features --features bundled,threads
  {
    echo 'fn main() -> relata::Result<()> {'
    awk '/^```/ { inside = /rust/; next } inside' "$root/README.md"
    echo 'Ok(()) }'
  } >src/main.rs
  CARGO_PROFILE_DEV_DEBUG=false cargo run
)

bundlers() {
  need_node_tools
  (cd npm && npm pack)
  npm run test:bundlers
}

if (($# == 0)); then set -- graphs install bundlers; fi
for check; do
  case $check in
    graphs) graphs ;;
    install) install ;;
    bundlers) bundlers ;;
    *) echo "there is no check called $check" >&2 && exit 2 ;;
  esac
done
