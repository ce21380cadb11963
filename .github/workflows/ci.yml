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
      - uses: actions/checkout@v7
      # The minimum supported version.
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      # The agent clients run in a network namespace, and Codex's sandbox needs one too.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # On Linux, the job above runs these tests.
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo test --locked --workspace --no-fail-fast
      - run: pip install --requirement python/requirements.txt ./python
        env:
          MATURIN_PEP517_ARGS: --profile dev
      - run: pytest python
