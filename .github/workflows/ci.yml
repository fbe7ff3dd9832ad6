name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - name: Prepare Linux for the window and the sandboxes
        if: runner.os == 'Linux'
        run: |
          sudo "$(command -v node)" scripts/system-packages.js
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      # A runner has no micromamba, so this gets the pinned Electron or fails.
      - run: npm test
      - if: runner.os == 'Linux'
        run: npm run test:packaging
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-results-${{ matrix.os }}
          path: test-results
          if-no-files-found: ignore

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, command: /usr/bin/docket }
          - { os: macos-latest, command: dist/mac-arm64/Docket.app/Contents/Resources/bin/docket }
          - { os: windows-latest, command: dist/win-unpacked/bin/docket.cmd }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npm run package
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y ./dist/*.deb
      - name: Import a log with the packaged command
        env:
          DOCKET: ${{ matrix.command }}
          DOCKET_KEYCHAIN: 'off'
        run: |
          "$DOCKET" import test/fixtures/captures/plain.events.jsonl
          "$DOCKET" list --json | grep '"source":"copilot"'
      - uses: actions/upload-artifact@v4
        with:
          name: docket-${{ matrix.os }}
          path: dist/docket-*
          if-no-files-found: error
