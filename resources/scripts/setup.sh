#!/usr/bin/env bash
# Makes .venv in the checkout and, on Debian or Ubuntu, installs the system libraries that are missing.
# Usage: setup.sh run | test. It does nothing when all is in place.
set -euo pipefail
cd "$(dirname "$0")/../.."
purpose=$1

system_packages=(
  # Qt, even without a screen.
  libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 fonts-dejavu-core
  # Qt's window.
  libx11-xcb1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-image0 libxcb-randr0
  libxcb-render0 libxcb-render-util0 libxcb-shape0 libxcb-shm0 libxcb-sync1 libxcb-util1 libxcb-xfixes0 libxcb-xkb1
)
requirements=(--editable .)
if [[ $purpose == test ]]; then
  system_packages+=(tesseract-ocr tesseract-ocr-eng)
  requirements=(--editable '.[test,teach,cluster]' 'torch==2.13.0')
fi

find_python() {
  local candidate
  for candidate in ${PYTHON:-} python3 python3.13 python3.12 python3.11; do
    if "$candidate" -c 'import ensurepip, sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  return 1
}

is_installed() {
  # Newer releases add "t64" to some libraries' names.
  [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$1" "$1t64" 2>/dev/null || true) =~ (^| )installed ]]
}

if command -v apt-get >/dev/null; then
  missing=()
  for package in "${system_packages[@]}"; do is_installed "$package" || missing+=("$package"); done
  [[ -x .venv/bin/python ]] || find_python >/dev/null || missing+=(python3 python3-venv)
  if ((${#missing[@]})); then
    echo "Installing system packages: ${missing[*]}" >&2
    as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
  fi
fi

if [[ ! -x .venv/bin/python ]]; then
  python=$(find_python) || { echo "Glyphwire needs Python 3.11, 3.12 or 3.13. Set PYTHON to one." >&2; exit 2; }
  "$python" -m venv .venv
fi
if ! cmp -s pyproject.toml ".venv/installed-for-$purpose"; then
  echo "Installing Glyphwire into .venv; this takes a minute or two." >&2
  .venv/bin/python -m pip install --quiet "${requirements[@]}" >&2
  cp pyproject.toml ".venv/installed-for-$purpose"
fi
