#!/usr/bin/env bash
# usage: wine32-root.sh ROOT
# Unpacks 32-bit Wine and PoCL into ROOT. Installed on the host, they would make apt remove gcc.
set -euo pipefail
root=$1 apt=$1/apt
mkdir -p "$apt"/{lists,archives}/partial "$root"/{proc,dev,sys,tmp,root}
touch "$apt/status"

options=(-qq -o APT::Architecture=i386 -o APT::Architectures=i386 -o APT::Sandbox::User=root
  -o "Dir::State::status=$apt/status" -o "Dir::State::Lists=$apt/lists"
  -o "Dir::Cache=$apt" -o "Dir::Cache::archives=$apt/archives")
apt-get "${options[@]}" update
apt-get "${options[@]}" install --download-only --no-install-recommends \
  wine32 wine pocl-opencl-icd dash coreutils
for package in "$apt"/archives/*.deb; do dpkg -x "$package" "$root"; done
rm -rf "$apt"

# What the packages' install scripts would have done.
echo 'root:x:0:0::/root:/bin/sh' > "$root/etc/passwd"
zlib=$root/usr/lib/i386-linux-gnu/wine/i386-windows/zlib1.dll
cp "$root/usr/i686-w64-mingw32/lib/zlib1.dll" "$zlib"
printf 'Wine builtin DLL\0' | dd of="$zlib" bs=1 seek=64 conv=notrunc status=none
