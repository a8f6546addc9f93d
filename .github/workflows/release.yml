# A tag such as v0.1.0 makes a draft release. Started by hand, this only builds, and keeps the files as an artifact.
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

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Linked statically, so that they also run in Alpine images and on old agents.
          - { platform: linux_amd64, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: linux_arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: darwin_amd64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: darwin_arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: windows_amd64, runner: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
      # The runner has no assembler for aws-lc on Windows.
      AWS_LC_SYS_PREBUILT_NASM: "1"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - name: Build
        run: |
          cargo build --locked --release --package tfkeel --target "$TARGET"
          mkdir binaries
          for program in tfkeel terraform-provider-{kubernetes,azuredevops,azurerm}; do
            cp "target/$TARGET/release/$program$SUFFIX" binaries/
          done
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$(binaries/tfkeel --version)" = "tfkeel ${GITHUB_REF_NAME#v}"
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      - name: Switch the example, and take it back
        working-directory: examples/cluster-to-pipelines
        run: |
          ../../binaries/tfkeel switch
          terraform validate
          ../../binaries/tfkeel revert
          test -z "$(git status --porcelain .)"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: binaries/
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: binaries
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      # Built apart, so that no build script runs while the key is at hand.
      - run: cargo build --locked --package xtask
      - name: Pack, and sign if there is a key
        env:
          GPG_PRIVATE_KEY: ${{ secrets.GPG_PRIVATE_KEY }}
        run: |
          arguments=()
          for folder in binaries/*; do
            arguments+=(--binaries "${folder#binaries/}=$folder")
          done
          if [[ -n $GPG_PRIVATE_KEY ]]; then
            gpg --batch --import <<<"$GPG_PRIVATE_KEY"
            arguments+=(--sign "$(gpg --list-secret-keys --with-colons | awk -F: '$1 == "fpr" { print $10; exit }')")
          fi
          target/debug/xtask dist "${arguments[@]}"
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: target/dist/
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes target/dist/release/*
