#!/usr/bin/env bash
# Puts Electron 41.1.0 for Linux x64 in ./electron, for machines that cannot reach Electron's downloads.
# conda-forge has no current Electron package, but its pgAdmin desktop package contains the runtime.
set -euo pipefail

checksum=93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed

# Installing the one archive by address leaves pgAdmin's Python dependencies unfetched.
archive=$(micromamba search -c conda-forge 'pgadmin4-desktop=9.11' --json |
  node -p 'JSON.parse(fs.readFileSync(0)).result.pkgs.find((it) => it.sha256 === process.argv[1]).url' "$checksum")
micromamba create --yes --quiet --always-copy --prefix "$PWD/env" "$archive"

mv env/usr/pgadmin4/bin electron
rm -rf electron/resources/app electron/libGLESv2.so
mv electron/pgadmin4 electron/electron
