#!/usr/bin/env bash
# usage: fpc.sh FOLDER win64|win32
# Builds Free Pascal's run-time library for Windows, and FOLDER/ppc, a compiler that targets it.
set -euo pipefail
out=$1 os=$2
source=/usr/share/fpcsrc/$(fpc -iV) native=$(readlink -f "$(fpc -PB)")
rtl=$source/rtl compiler=$source/compiler
mkdir -p "$out/units" "$out/work"
cd "$out/work"
# Free Pascal's own sources give many warnings, which matter only after a failure.
exec > log
trap 'cat log >&2' ERR

if [ "$os" = win64 ]; then
  cpu=x86_64
  ln -s "$native" "$out/ppc"
else
  cpu=i386
  fpc -l- -v0 -FE. "$compiler/utils/msg2inc.pp"
  ./msg2inc "$(dirname "$native")/msg/errore.msg" msg msg
  fpc -l- -v0 -O2 -Sg -di386 "-Fu$compiler"/{i386,x86,systems} "-Fi$compiler"/{.,i386,x86} \
    -Fi. -FU. "-o$out/ppc" "$compiler/pp.pas"
fi

options=(-n "-T$os" -Sg "-FU$out/units"
  "-Fi$rtl"/{inc,"$cpu","$os",win,win/wininc,objpas,objpas/sysutils,objpas/classes}
  "-Fu$rtl"/{inc,"$cpu","$os",win,objpas})
"$out/ppc" "${options[@]}" -Us "$rtl/$os/system.pp"
"$out/ppc" "${options[@]}" "$rtl/$os/buildrtl.pp"
rm -rf "$out/work"
