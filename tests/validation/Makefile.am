# The comparison with Project Chrono: a test, and the tables of doc/reference/chrono.md.
TESTS += tests/validation/chrono.sh
check_PROGRAMS += tests/validation/validate
tests_validation_validate_SOURCES = tests/validation/figures.c tests/validation/replay.c \
	tests/validation/replay.h tests/validation/validate.c
tests_validation_validate_LDADD = libcore.la
EXTRA_DIST += tests/validation/chrono.csv tests/validation/chrono.sh

validate: tests/validation/validate$(EXEEXT)
	@DRIVEGRAPH_DATA='$(abs_top_srcdir)' tests/validation/validate \
		'$(srcdir)/tests/validation/chrono.csv'
.PHONY: validate

# The comparison with a wheel in a soil bin, whose measurements are not shipped.
check_PROGRAMS += tests/validation/soil_bin
tests_validation_soil_bin_SOURCES = tests/validation/soil_bin.c
tests_validation_soil_bin_LDADD = libcore.la
