#!/usr/bin/env bash
# Builds the page into web/dist, from the tarball that `npm pack` wrote in npm/.
set -euo pipefail
cd "$(dirname "$0")"

tarball="../npm/relata-$(node -p 'require("../npm/package.json").version').tgz"
if [[ ! -f $tarball ]]; then
  echo "$tarball is missing: run 'npm pack' in npm/, or web/start.sh" >&2
  exit 1
fi

installed=node_modules/relata/.installed
if [[ ! -f $installed || $tarball -nt $installed || package-lock.json -nt $installed ]]; then
  npm ci --include=dev --no-audit --no-fund
  npm install --no-save --include=dev --no-audit --no-fund "$tarball"
  touch "$installed"
fi
npm run build
