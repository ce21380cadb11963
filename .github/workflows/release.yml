name: Release

on:
  push:
    tags: ["v*"]
  # Builds everything, and drafts no release.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      # The oldest version that the package supports.
      - uses: actions/setup-python@v7
        with:
          python-version: "3.10"
      # On Linux this builds in a container with an old C library, so that the result runs widely.
      - name: Build the Python package
        uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --locked --manifest-path python/Cargo.toml --out wheels
      - name: Build the command
        uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --locked --manifest-path cli/Cargo.toml --out wheels
      - run: python python/scripts/check_wheels.py wheels
      - name: Archive the binary that the wheel holds
        env:
          NAME: orienteer-${{ matrix.target }}
        run: |
          python -m zipfile --extract wheels/orienteer_cli-*.whl unpacked
          mkdir "$NAME" dist
          install -m 755 unpacked/*.data/scripts/* "$NAME"
          cp README.md LICENSE-* "$NAME"
          tar -czf "dist/$NAME.tar.gz" "$NAME"
          cp wheels/*.whl dist
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  draft:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.whl *.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *
