name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  host:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m venv .venv
      - run: echo "$PWD/.venv/bin" >> "$GITHUB_PATH"
        if: runner.os != 'Windows'
      - run: Add-Content $env:GITHUB_PATH "$PWD\.venv\Scripts"
        shell: pwsh
        if: runner.os == 'Windows'
      - run: python -m pip install --editable ".[test]"
      - run: python -m pytest --numprocesses=auto --ignore=tests/addon

  everything:
    runs-on: ubuntu-latest
    # Ubuntu's Thunderbird is a Snap, and the tests need Debian's.
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD" && .ci/run

  packages:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip wheel --no-deps --wheel-dir dist . && pip install dist/*.whl && mailmind addon dist/mailmind.xpi
      - run: npx --yes addons-linter dist/mailmind.xpi
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist
