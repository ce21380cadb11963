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
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          # The API is compared with an earlier commit.
          fetch-depth: 0
      # The minimum supported version.
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - run: .ci/run
