#!/usr/bin/env bash
# Packs relata, builds the page and serves it. Arguments go to `vite preview`, such as --port 8080.
set -euo pipefail
cd "$(dirname "$0")"

(cd ../npm && npm pack)
bash build.sh
exec npm run serve -- "$@"
