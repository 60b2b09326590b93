# Builds the program and the packages for each platform, and attaches them to a draft release of the tag.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest image gives libraries that load on the most systems.
          - { runner: ubuntu-22.04, platform: linux-x64 }
          - { runner: ubuntu-22.04-arm, platform: linux-arm64 }
          - { runner: windows-latest, platform: win-x64, suffix: .exe }
          - { runner: macos-latest, platform: osx-arm64 }
          - { runner: macos-15-intel, platform: osx-x64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable && rustup default stable
      - run: cargo xtask package c godot
      - run: cargo build --locked --release --bin ledger
      - run: tar -czf "target/packages/ledger-cli-$GITHUB_REF_NAME-${{ matrix.platform }}.tar.gz" LICENSE-* -C target/release "ledger${{ matrix.suffix }}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: |
            target/libraries
            target/packages/ledger-c-*
            target/packages/ledger-cli-*

  release:
    needs: build
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 8.0.x
      - run: rustup update stable && rustup default stable
      - uses: actions/download-artifact@v4
        with:
          path: target
          merge-multiple: true
      # These two packages take every platform's library from target/libraries.
      - run: cargo xtask package dotnet godot
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes target/packages/*
        env:
          GH_TOKEN: ${{ github.token }}
