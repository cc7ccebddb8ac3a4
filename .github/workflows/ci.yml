name: CI

on:
  pull_request:
  # The release workflow calls this one on every push to main.
  workflow_call:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        node: [20, 22, 24]
    steps:
      - uses: actions/checkout@v5
        with:
          # The proof of an install from git clones the checkout.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          package-manager-cache: false
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update && sudo apt-get install --yes redis-server pgbouncer
      - run: bash .ci/run
        env:
          CHROMIUM_BIN: /usr/bin/google-chrome
