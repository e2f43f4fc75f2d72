# Builds the command's archive and the wheel for each system, tries both, and keeps them as
# artifacts. A tag also puts them in a draft release. Nothing is published.
name: Release

on:
  push:
    tags: ["v*"]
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
          # The command needs a C library at least as new as the one that it was built on.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      NAME: gridspread-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: dtolnay/rust-toolchain@stable

      - name: Check licences and write the notices
        run: python scripts/notices.py

      - name: Build the command
        env:
          # So that it needs no Visual C++ runtime.
          CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
        run: |
          cargo install --locked --no-track --path crates/gridspread-cli --root "$NAME"
          cp -R LICENSE-* README.md docs examples "$NAME"
          python -m zipfile --create "$NAME.zip" "$NAME"

      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --locked --out dist

      - name: Try both
        run: |
          python -m zipfile --list dist/*.whl | grep LICENSE-THIRD-PARTY
          python -m pip install dist/*.whl
          cd "$NAME"
          bin/gridspread cost examples/cost/landcover.asc --reclass examples/cost/speeds.csv \
            --speed km/h --from examples/cost/clinics.csv -o minutes.tif -o zones.gpkg -o map.png
          bin/gridspread check blast -- python examples/blast/blast_right.py
          python -c 'import gridspread as gs; assert gs.fire(["12"]).end == 3'

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            ${{ env.NAME }}.zip
            dist/*.whl

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag ./*.zip dist/*.whl
