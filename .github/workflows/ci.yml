name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # Debian, because Ubuntu packages Chromium only as a snap.
    container:
      image: node:20-bookworm
      # The workers' sandbox makes namespaces, which Docker forbids by default.
      options: --privileged
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      # For SeaweedFS, the S3-compatible server that the file tests run against.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: bash .ci/run
