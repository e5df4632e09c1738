#!/bin/sh
# Adds the app in this folder to your menu, to "Open with" for EPUBs, and to ~/.local/bin.
# The app stays here, so run this again after moving it. `install.sh --remove` undoes it.
set -eu
app=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/kokoro-audiobook.desktop
icon=$data/icons/hicolor/scalable/apps/kokoro-audiobook.svg
link=$HOME/.local/bin/audiobook

# Whether the command is a link to some copy of this app, or to one that has been moved.
is_ours() {
  [ -L "$link" ] && { [ ! -e "$link" ] || [ -e "$(dirname "$(readlink "$link")")/${entry##*/}" ]; }
}

add() {
  mkdir -p "${entry%/*}" "${icon%/*}" "${link%/*}"
  cp "$app/kokoro-audiobook.svg" "$icon"
  # A desktop entry escapes twice: once as a quoted argument, and once as a value.
  escaped=$(printf %s "$app" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
  {
    grep -v '^Exec=' "$app/kokoro-audiobook.desktop"
    printf 'Exec="%s/audiobook-gui" %%F\n' "$escaped"
  } >"$entry"
  echo "Kokoro Audiobook is in your menu."
  if [ -e "$link" ] && ! is_ours; then
    echo "$link is another program's, and was left alone. The command is $app/audiobook."
  else
    ln -sf "$app/audiobook" "$link"
    echo "The command is $link."
  fi
}

remove() {
  rm -f "$entry" "$icon"
  if is_ours; then rm "$link"; fi
  echo "Kokoro Audiobook is out of your menu. To delete it, delete $app."
}

case "$*" in
  "") add ;;
  --remove) remove ;;
  *) echo "Usage: $0 [--remove]" >&2 && exit 2 ;;
esac
if [ -d "${entry%/*}" ] && command -v update-desktop-database >/dev/null; then
  update-desktop-database -q "${entry%/*}"
fi
