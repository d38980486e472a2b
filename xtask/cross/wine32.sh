#!/usr/bin/env bash
# usage: unshare --mount wine32.sh ROOT FOLDER PROGRAM [ARGUMENT...]
# Runs a program under the Wine in ROOT, where FOLDER is visible at its usual path.
set -euo pipefail
root=$1 folder=$2
shift 2
mkdir -p "$root$folder"
for path in /proc /dev /sys "$folder"; do mount --rbind "$path" "$root$path"; done
export WINEPREFIX=/root/wine WINESERVER=/usr/lib/wine/wineserver32
# The server must end too: the next run has mounts of its own.
# shellcheck disable=SC2016
exec chroot "$root" env -C "$PWD" sh -c '/usr/lib/wine/wine "$@"; s=$?; $WINESERVER -w; exit $s' sh "$@"
