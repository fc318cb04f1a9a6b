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
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - run: brew install ninja pkgconf qt qtkeychain boost simdjson jsoncpp tomlplusplus cpp-httplib openssl@3 cli11 tl-expected libyaml
      - run: cmake --workflow --preset package
      - uses: actions/upload-artifact@v4
        with: { name: macos, path: build/packages/*.dmg }

  windows:
    runs-on: windows-2022
    defaults:
      run: { shell: 'msys2 {0}' }
    steps:
      - uses: actions/checkout@v4
      # MSYS2 has no package of it.
      - uses: actions/checkout@v4
        with: { repository: yhirose/cpp-httplib, ref: v0.43.2, path: build/httplib }
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          pacboy: >-
            gcc:p cmake:p ninja:p pkgconf:p nsis:p qt6-base:p qt6-svg:p qt6-imageformats:p qtkeychain-qt6:p boost:p
            simdjson:p jsoncpp:p tomlplusplus:p openssl:p sqlite3:p libyaml:p cli11:p tl-expected:p zlib:p
      - run: |
          cmake -S build/httplib -B build/httplib/out -G Ninja -DCMAKE_INSTALL_PREFIX="$MINGW_PREFIX"
          cmake --install build/httplib/out
      - run: cmake --workflow --preset package
        env: { CXXFLAGS: '-Wa,-mbig-obj' }
      - uses: actions/upload-artifact@v4
        with: { name: windows, path: build/packages/*.exe }
