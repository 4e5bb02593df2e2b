# shellcheck shell=bash
# Source this for functions that install what a check needs, where it is missing.

relata_cache=${XDG_CACHE_HOME:-$HOME/.cache}/relata

# A Vulkan adapter for the wgpu tests: lavapipe, unless the machine has a driver. macOS and Windows bring their own.
need_adapter() {
  if [[ $(uname) != Linux ]] || compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null; then return; fi
  local as_root=(env)
  if ((EUID != 0)); then as_root=(sudo); fi
  "${as_root[@]}" apt-get update
  "${as_root[@]}" apt-get install --yes --no-install-recommends mesa-vulkan-drivers libvulkan1
}

# Puts a Python environment of this name on PATH, with the packages that follow in it.
need_python() {
  local environment=$relata_cache/python-$1
  shift
  [[ -d $environment ]] || python3 -m venv "$environment"
  "$environment/bin/pip" install --quiet --disable-pip-version-check "$@"
  export PATH="$environment/bin:$PATH"
}

# The development tools in package.json.
need_node_tools() {
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
}
