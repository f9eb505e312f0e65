# Random valid vehicles, under random inputs, grounds and rates.

random_tidy_files = tests/random/drivelines.c tests/random/energy.c tests/random/grounds.c \
	tests/random/properties.c tests/random/vehicles.c tests/random/writing.c

TESTS += tests/random/properties
check_PROGRAMS += tests/random/properties
tests_random_properties_SOURCES = $(random_tidy_files) tests/random/trial.h
tests_random_properties_LDADD = libcore.la
