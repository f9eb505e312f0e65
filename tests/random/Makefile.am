# Random valid vehicles, under random inputs, grounds and rates.

random_shared = tests/random/circuits.c \
	tests/random/drivelines.c tests/random/energy.c tests/random/grounds.c \
	tests/random/tracks.c tests/random/vehicles.c tests/random/writing.c
random_tidy_files = $(random_shared) tests/random/pileups.c tests/random/properties.c

TESTS += tests/random/pileups tests/random/properties
check_PROGRAMS += tests/random/pileups tests/random/properties
tests_random_pileups_SOURCES = $(random_shared) tests/random/pileups.c tests/random/trial.h
tests_random_pileups_LDADD = libcore.la
tests_random_properties_SOURCES = $(random_shared) tests/random/properties.c tests/random/trial.h
tests_random_properties_LDADD = libcore.la
