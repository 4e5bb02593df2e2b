# shellcheck shell=bash
# Source this to build for WebAssembly. It installs what is missing into the user's cache folder,
# and exports PATH and CARGO_TARGET_DIR. Tests also call need_wasm_pack and need_browser.

relata_root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
relata_cache=${XDG_CACHE_HOME:-$HOME/.cache}/relata

export PATH="$relata_cache/tools/bin:$relata_cache/rust/bin:$PATH"
export CARGO_TARGET_DIR="$relata_cache/target-web"

has() {
  command -v "$1" >/dev/null
}

need_wasm_target() {
  local target=wasm32-unknown-unknown rust=1.96.0
  if has rustc && [[ -d $(rustc --print sysroot)/lib/rustlib/$target ]]; then return; fi
  if has rustup && rustup target add "$target"; then return; fi
  if ! has micromamba; then
    echo "Rust's $target target is missing. Install rustup, or micromamba to get it from conda-forge." >&2
    return 1
  fi
  micromamba create --yes --prefix "$relata_cache/rust" --channel conda-forge \
    "rust=$rust" "rust-std-$target=$rust" wasm-pack=0.14.0 && hash -r
}

# These tools run for seconds, so optimising them would cost more time than it saves.
install_tool() {
  cargo install "$1" --version "$2" --locked --debug --root "$relata_cache/tools" && hash -r
}

# The command must have the very version of the library.
need_wasm_bindgen() {
  local version
  version=$(awk -F'"' '$2 == "wasm-bindgen" && /^name/ { getline; print $2 }' "$relata_root/Cargo.lock")
  if has wasm-bindgen && [[ $(wasm-bindgen --version) == "wasm-bindgen $version" ]]; then return; fi
  install_tool wasm-bindgen-cli "$version"
}

need_wasm_pack() {
  has wasm-pack || install_tool wasm-pack 0.14.0
}

need_browser() {
  if has chromedriver; then return; fi
  local as_root=(env)
  if ((EUID != 0)); then as_root=(sudo); fi
  if has apt-get && "${as_root[@]}" apt-get update &&
    "${as_root[@]}" apt-get install --yes --no-install-recommends chromium chromium-driver; then return; fi
  echo "Install Chromium or Chrome, and put its chromedriver on PATH." >&2
  return 1
}

{ need_wasm_target && need_wasm_bindgen; } >&2
