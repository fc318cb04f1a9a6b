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
