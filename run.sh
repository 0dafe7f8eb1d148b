#!/usr/bin/env bash
# Sets Glyphwire up and reads numbers: in the studio if there is a screen, else headless.
# With arguments, it is the glyphwire command: ./run.sh run PROJECT PICTURE
set -euo pipefail
checkout=$(dirname "$0")
bash "$checkout/resources/scripts/setup.sh" run

example=$checkout/projects/read_number/read_number.gwproj
if (($#)); then
  exec "$checkout/.venv/bin/glyphwire" "$@"
elif [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} || $OSTYPE == darwin* ]]; then
  exec "$checkout/.venv/bin/glyphwire" studio "$example"
else
  exec "$checkout/.venv/bin/glyphwire" run "$example"
fi
