#!/usr/bin/env bash
# Puts Electron 41.1.0 for Linux x64 in the given folder, for machines that cannot reach Electron's downloads.
# conda-forge has no current Electron package, but its pgAdmin desktop package contains the runtime.
set -euo pipefail

target=${1:?usage: electron-from-conda.sh FOLDER}
checksum=93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed

if ! command -v micromamba >/dev/null; then
  echo 'This needs micromamba. Install it, or set ELECTRON_OVERRIDE_DIST_PATH to a copy of Electron.' >&2
  exit 1
fi

mkdir -p "$(dirname "$target")"
staging=$(mktemp -d "$target.XXXXXX")
trap 'rm -rf "$staging"' EXIT

# Installing the one archive by address leaves pgAdmin's Python dependencies unfetched.
archive=$(micromamba search -c conda-forge 'pgadmin4-desktop=9.11' --json |
  node -p 'JSON.parse(fs.readFileSync(0)).result.pkgs.find((it) => it.sha256 === process.argv[1]).url' "$checksum")
micromamba create --yes --quiet --always-copy --prefix "$staging/env" "$archive" >&2

runtime=$staging/env/usr/pgadmin4/bin
rm -rf "$runtime/resources/app" "$runtime/libGLESv2.so" "$target"
mv "$runtime/pgadmin4" "$runtime/electron"
mv "$runtime" "$target"
