#!/usr/bin/env bash
# usage: apt.sh COMMAND ARGUMENT...
# Runs apt-get on fresh package lists, without questions.
set -euo pipefail
sudo=$([ "$(id -u)" = 0 ] || echo sudo)
apt_get() { $sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@"; }
options=(-o APT::Install-Recommends=false)

# An upgrade of libc6 runs `telinit u`. Where systemd is installed but not running, that sends
# SIGTERM to process 1, which ends a container. PoCL would bring the upgrade, through libc6-i386.
if [ ! -d /run/systemd/system ]; then
  pin=$(mktemp)
  trap 'rm "$pin"' EXIT
  libc=$(dpkg-query --show --showformat '${Version}' "libc6:$(dpkg --print-architecture)")
  printf 'Package: src:glibc\nPin: version %s\nPin-Priority: 1001\n' "$libc" > "$pin"
  options+=(-o "Dir::Etc::Preferences=$pin")
fi

apt_get update
apt_get "${options[@]}" "$@"
