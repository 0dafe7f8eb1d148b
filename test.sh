#!/usr/bin/env bash
# Sets Glyphwire up and runs its tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")"
bash resources/scripts/setup.sh test
# One thread a process, since the processes fill the cores.
OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 exec .venv/bin/pytest --numprocesses=auto --maxprocesses=8 --dist=loadfile "$@"
