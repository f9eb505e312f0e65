# What users of each release stored and wrote, which every later release must run.

TESTS += tests/compatibility/releases.sh
EXTRA_DIST += tests/compatibility/1.0 tests/compatibility/lists.sh tests/compatibility/releases.sh
compatibility_tidy_files = tests/compatibility/1.0/api.c tests/compatibility/1.0/host.c
