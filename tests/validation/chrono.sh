#!/bin/sh
# Every figure is within its tolerance of Project Chrono's.
exec "$BUILD/tests/validation/validate" "$SOURCE/tests/validation/chrono.csv"
