name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  # With changesets pending, opens a pull request that versions the packages. With none, as after that is merged,
  # publishes each version that npm does not have yet.
  release:
    needs: ci
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm run pnpm -- install --frozen-lockfile
      - uses: changesets/action@v1
        with:
          version: npm run changeset -- version
          # Without the secret, as in a fork, nothing is published and the job still passes.
          publish: ${{ secrets.NPM_TOKEN != '' && 'npm run release' || '' }}
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
