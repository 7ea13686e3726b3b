name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  packages:
    runs-on: ubuntu-latest
    container:
      image: python:3.11-bookworm
      # bubblewrap makes namespaces, which an ordinary container forbids.
      options: --privileged
    steps:
      - uses: actions/checkout@v4
        with:
          # A trial upgrades from release 0.1.0.
          fetch-depth: 0
          persist-credentials: false
      - run: git config --global --add safe.directory "$PWD"
      - name: The tag names the version
        if: github.ref_type == 'tag'
        run: grep -F "__version__ = \"${GITHUB_REF_NAME#v}\"" host/mailmind/__init__.py
      - run: python3 run.py package --homepage "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - run: python3 run.py trials
        env:
          SCREENSHOTS: screenshots
      - uses: actions/upload-artifact@v4
        with:
          name: downloads
          path: dist
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: screenshots
          path: screenshots

  tests:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD" && python3 run.py test --all-under-wine

  # A draft, so that the owner can sign the files before anyone gets them.
  draft:
    if: github.ref_type == 'tag'
    needs: [packages, tests]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: downloads
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --title "MailMind ${GITHUB_REF_NAME#v}" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
