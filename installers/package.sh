#!/bin/sh
# Installs or upgrades MailMind for the current user, from the package for Linux or macOS that this file is in.
set -eu

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
place=$HOME/.local/lib/mailmind-program

install() {
  # An earlier installation stays until the new program has shown that it runs here.
  trap 'rm -rf "$place.new"' EXIT
  rm -rf "$place.new"
  mkdir -p "$(dirname "$place")"
  # In a Mac's application, this script is in Contents/MacOS.
  if [ -d "$here/../Resources/program" ]; then
    cp -RP "$here/../Resources/program" "$place.new"
    # The user has agreed to open the installer. Thunderbird could not ask them again for each library.
    xattr -dr com.apple.quarantine "$place.new" 2>/dev/null || true
  elif [ -d "$here/program" ]; then
    cp -RP "$here/program" "$place.new"
  else
    echo "The folder 'program' is missing beside this file. Unpack the whole download, then run it from there."
    exit 1
  fi
  if ! "$place.new/bin/mailmind" --version; then
    echo "This package does not run on this computer ($(uname -sm)). Get the one for your system and processor."
    exit 1
  fi
  # shellcheck disable=SC2211 # its name has its version in it
  "$place.new"/bin/python3.* -I -m mailmind.install.program "$place"
  rm -rf "$place"
  mv "$place.new" "$place"
  "$place/bin/mailmind" install "$@"
}

# After a double click there is no terminal to read.
show() {
  if [ -t 1 ] || [ -p /dev/stdout ]; then
    return
  elif command -v osascript >/dev/null; then
    osascript -e 'on run {message}' -e 'display dialog message with title "MailMind" buttons "OK" default button 1' \
      -e 'end run' "$1"
  elif [ -z "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
    return
  elif command -v zenity >/dev/null; then
    zenity --info --no-markup --title MailMind --width 520 --text "$1"
  elif command -v kdialog >/dev/null; then
    kdialog --title MailMind --msgbox "$1"
  fi
}

echo "Installing MailMind. This takes up to a minute." >&2
set +e
said=$(set -e; install "$@" 2>&1)
status=$?
printf '%s\n' "$said"
show "$said"
# "Run as a Program" opens a terminal for this script alone, which then leads its session. It would close unread.
if [ -t 0 ] && [ "$(cut -d ' ' -f 6 /proc/$$/stat 2>/dev/null)" = $$ ]; then
  printf '\nPress Enter to close this window.'
  read -r _
fi
exit $status
