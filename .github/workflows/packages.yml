name: Packages

on:
  workflow_dispatch:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: ./dev package
      - uses: actions/upload-artifact@v4
        with: { name: linux, path: build/packages/mcpdesk* }

  macos:
    runs-on: macos-14
    steps:
      - uses: actions/checkout@v4
      - run: brew install ninja pkgconf qt qtkeychain simdjson jsoncpp tomlplusplus cpp-httplib openssl@3 cli11 tl-expected libyaml
      - run: cmake --workflow --preset package
      - uses: actions/upload-artifact@v4
        with: { name: macos, path: build/packages/*.dmg }

  windows:
    runs-on: windows-2022
    defaults:
      run: { shell: 'msys2 {0}' }
    steps:
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          pacboy: >-
            gcc:p cmake:p ninja:p pkgconf:p nsis:p qt6-base:p qt6-svg:p qtkeychain-qt6:p simdjson:p jsoncpp:p
            tomlplusplus:p cpp-httplib:p openssl:p cli11:p tl-expected:p sqlite3:p libyaml:p
      - run: cmake --workflow --preset package
      - uses: actions/upload-artifact@v4
        with: { name: windows, path: build/packages/*.exe }
