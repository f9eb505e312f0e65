# Included by the Makefile.am above. `make check` runs the Check suites and the shell tests.

include tests/files.am

TESTS = $(SHELL_TESTS)
TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = $(SHELL)
AM_TESTS_ENVIRONMENT = SOURCE='$(abs_top_srcdir)' BUILD='$(abs_top_builddir)' \
	DRIVEGRAPH_DATA='$(abs_top_srcdir)'; export SOURCE BUILD DRIVEGRAPH_DATA;
AM_TESTS_ENVIRONMENT += VERSION='$(VERSION)'; export VERSION;
EXTRA_DIST += $(SHELL_TESTS) tests/cli/harness.sh

check_PROGRAMS = examples/host
examples_host_LDADD = libdrivegraph.la

# For tests/cli/writing.sh.
check_PROGRAMS += tests/cli/saver
tests_cli_saver_LDADD = libcore.la

# The shipped vehicles beside their published figures: a test, and a table for the manual.
TESTS += tests/bench/figures
check_PROGRAMS += tests/bench/figures
tests_bench_figures_LDADD = libcore.la
figures: tests/bench/figures$(EXEEXT)
	DRIVEGRAPH_DATA='$(abs_top_srcdir)' tests/bench/figures
.PHONY: figures

if HAVE_CHECK
TESTS += tests/unit/suites
check_PROGRAMS += tests/unit/suites
tests_unit_suites_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/tests/unit \
	-DDG_SOURCE_TREE='"$(abs_top_srcdir)"'
tests_unit_suites_LDADD = libcore.la $(CHECK_LIBS)
tests_unit_suites_SOURCES = $(UNIT_TESTS)
else
check-local:
	@echo 'The tests need the Check library: install it, and configure again.' >&2; exit 1
endif

list-tests:
	@printf '%s\n' $(TESTS)
.PHONY: list-tests

# Uses the installed files alone, as a stranger would. pkg-config escapes accents, hence the eval.
installed_flags = PKG_CONFIG_PATH='$(pkgconfigdir)':$$PKG_CONFIG_PATH $(PKG_CONFIG) --cflags --libs
compile_installed = eval $(CC) $(EXTRA_CFLAGS) '$(pkgdatadir)/examples/host.c' \
	-o tests/installed-host
installcheck-local:
	cd / && '$(bindir)/drivegraph' run '$(pkgdatadir)/examples/demo.yaml' | grep stops
	$(compile_installed) $$($(installed_flags) drivegraph)
	LD_LIBRARY_PATH='$(libdir)' tests/installed-host | grep 'Vehicle Control'
	test ! -f '$(libdir)/libdrivegraph.a' || { \
		$(compile_installed) '$(libdir)/libdrivegraph.a' \
		$$($(installed_flags) --static drivegraph | LC_ALL=C sed 's/-ldrivegraph//') && \
		tests/installed-host | grep 'Vehicle Control'; }
CLEANFILES += tests/installed-host

# The lines of lib/ and components/ that the tests reach, by gcovr and a build in coverage/.
coverage:
	rm -rf coverage && mkdir coverage
	cd coverage && '$(abs_top_srcdir)/configure' -q --disable-static --disable-avx2 \
		CFLAGS='-O1 -g --coverage'
	rm -f coverage/*conftest.gcno
	$(MAKE) -C coverage check
	cd coverage && gcovr --root '$(abs_top_srcdir)' --filter '$(abs_top_srcdir)/(lib|components)/' \
		--print-summary --fail-under-line 90 -o lines.txt .
.PHONY: coverage

# clang-tidy, on every C file, with the flags that it is compiled with. Its analyser follows up to
# TIDY_NODES states in a function. Its own default, 225000, takes four times as long.
TIDY_NODES = 30000
tidy_files = $(libcore_la_SOURCES) $(drivegraph_SOURCES) \
	$(tests_validation_soil_bin_SOURCES) \
	$(tests_validation_validate_SOURCES) \
	$(fmu_runtime) $(tests_fmi_calls_SOURCES) tests/cli/saver.c \
	$(tests_unit_suites_SOURCES) $(api_tidy_files) $(snapshots_tidy_files) $(fuzz_tidy_files) \
	$(random_tidy_files) $(compatibility_tidy_files) examples/host.c $(bench_sources) \
	tests/bench/figures.c
tidy:
	for file in $(tidy_files); do case $$file in *.c) echo '$(srcdir)'/$$file;; esac; done | \
		xargs -P "$$(getconf _NPROCESSORS_ONLN)" -I FILE clang-tidy --quiet FILE -- -std=c11 \
		-Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES) \
		-fno-caret-diagnostics $(DEFS) -I. $(AM_CPPFLAGS) -I$(srcdir)/tests/unit -DDG_SOURCE_TREE='""'
.PHONY: tidy
