#!/bin/sh
# The Python package's tests, on the package as it stands in the build.
set -eu
if [ ! -f "$BUILD/python/drivegraph/_paths.py" ]; then
    echo "The Python package is not built: it needs cffi and NumPy, and no sanitizers."
    exit 77
fi
unset DRIVEGRAPH_PATH DRIVEGRAPH_DATA
export PYTHONPATH="$BUILD/python" PYTHONDONTWRITEBYTECODE=1 OPENBLAS_NUM_THREADS=1
exec "$PYTHON" "$SOURCE/tests/python/support.py" "$@"
