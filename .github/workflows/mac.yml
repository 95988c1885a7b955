# Builds, signs, tests and self-tests Voxa.app on a real Mac.
#
# Without secrets it signs with a throwaway certificate. A tag is signed and notarized for release when these are set:
# DEVELOPER_ID_P12 (base64), DEVELOPER_ID_PASSWORD, NOTARY_APPLE_ID, NOTARY_TEAM_ID and NOTARY_PASSWORD.
name: Mac

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: mac-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: macos-15
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - run: make test

  app:
    runs-on: macos-15
    timeout-minutes: 60
    env:
      KEYCHAIN: voxa-ci.keychain-db
      KEYCHAIN_PASSWORD: lasts-one-job
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 26

      # The self-test compiles each script against its app's dictionary, and doctor looks for Claude Code.
      - name: Install the terminals and Claude Code
        run: |
          brew install tmux
          brew install --cask iterm2 ghostty
          xattr -dr com.apple.quarantine /Applications/iTerm.app /Applications/Ghostty.app
          scripts/npm-tool.sh npm
          mkdir -p ~/.local/bin
          ln -s "$PWD/.tools/npm/node_modules/.bin/claude" ~/.local/bin/claude

      - name: Make a keychain that never prompts
        run: |
          security create-keychain -p "$KEYCHAIN_PASSWORD" "$KEYCHAIN"
          security set-keychain-settings "$KEYCHAIN"
          security unlock-keychain -p "$KEYCHAIN_PASSWORD" "$KEYCHAIN"
          security list-keychains -d user -s "$KEYCHAIN" login.keychain-db
          security default-keychain -s "$KEYCHAIN"

      - name: Import the Developer ID
        if: github.ref_type == 'tag'
        env:
          P12: ${{ secrets.DEVELOPER_ID_P12 }}
          P12_PASSWORD: ${{ secrets.DEVELOPER_ID_PASSWORD }}
          APPLE_ID: ${{ secrets.NOTARY_APPLE_ID }}
          TEAM_ID: ${{ secrets.NOTARY_TEAM_ID }}
          NOTARY_PASSWORD: ${{ secrets.NOTARY_PASSWORD }}
        run: |
          [ -n "$P12" ] || exit 0
          printf %s "$P12" | base64 --decode >"$RUNNER_TEMP/identity.p12"
          security import "$RUNNER_TEMP/identity.p12" -P "$P12_PASSWORD" -x -T /usr/bin/codesign
          rm "$RUNNER_TEMP/identity.p12"
          xcrun notarytool store-credentials voxa --apple-id "$APPLE_ID" --team-id "$TEAM_ID" --password "$NOTARY_PASSWORD"

      - name: Build and sign
        run: |
          scripts/darwin/identity.sh
          security set-key-partition-list -S apple-tool:,apple: -s -k "$KEYCHAIN_PASSWORD" "$KEYCHAIN" >/dev/null
          make dist-mac
          plutil -lint build/Voxa.app/Contents/Info.plist
          lipo build/Voxa.app/Contents/MacOS/VoxaApp -verify_arch arm64 x86_64

      - name: Self-test
        run: |
          open build/Voxa.app
          for _ in $(seq 60); do
            [ -S ~/.voxa/control.sock ] && break
            sleep 1
          done
          build/Voxa.app/Contents/MacOS/voxa doctor --self-test

      - name: Keep the screen and the log
        if: always()
        run: |
          mkdir -p dist
          screencapture -x dist/screen.png || true
          cp ~/.voxa/app.log dist/ || true
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: Voxa
          path: dist/
