#!/usr/bin/env bash
# usage: driver.sh FOLDER PACKAGE
# Unpacks an OpenCL driver, for OCL_ICD_VENDORS=FOLDER/vendors. Other programs do not see it.
set -euo pipefail
apt=$(realpath "$(dirname "$0")/apt.sh")
cd "$1"
mkdir vendors
if [ "$2" = mesa-opencl-icd ]; then
  bash "$apt" download "$2"
  bash "$apt" satisfy "$(dpkg-deb --field ./*.deb Depends)"
  dpkg -x ./*.deb mesa
  ls "$PWD"/mesa/usr/lib/*/libRusticlOpenCL.so.1 > vendors/rusticl.icd
else
  micromamba create -qy -p "$PWD/conda" -c conda-forge "$2"
  cp conda/etc/OpenCL/vendors/*.icd vendors
fi
