# The Python package. It is put together in python/ of the build, from where it can be imported.

python_sources = \
	lib/apps/python/drivegraph/__init__.py \
	lib/apps/python/drivegraph/_native.py \
	lib/apps/python/drivegraph/bodies.py \
	lib/apps/python/drivegraph/context.py \
	lib/apps/python/drivegraph/errors.py \
	lib/apps/python/drivegraph/field.py \
	lib/apps/python/drivegraph/fitting.py \
	lib/apps/python/drivegraph/fleet.py \
	lib/apps/python/drivegraph/graph.py \
	lib/apps/python/drivegraph/ground.py \
	lib/apps/python/drivegraph/log.py \
	lib/apps/python/drivegraph/manoeuvres.py \
	lib/apps/python/drivegraph/model.py \
	lib/apps/python/drivegraph/py.typed \
	lib/apps/python/drivegraph/scene.py \
	lib/apps/python/drivegraph/snapshot.py \
	lib/apps/python/drivegraph/sweeps.py \
	lib/apps/python/drivegraph/things.py \
	lib/apps/python/drivegraph/values.py \
	lib/apps/python/drivegraph/vehicle.py \
	lib/apps/python/drivegraph/world.py
python_stubs = lib/apps/python/drivegraph/_declarations.pyi lib/apps/python/drivegraph/_paths.pyi

EXTRA_DIST += $(python_sources) $(python_stubs) lib/apps/python/bind.py lib/apps/python/pyproject.toml \
	lib/apps/install/paths.py.in \
	tests/python/run.sh tests/python/bench.py tests/python/support.py \
	tests/python/test_analysis.py tests/python/test_copies.py tests/python/test_messages.py \
	tests/python/test_fleets.py tests/python/test_library.py tests/python/test_manual.py \
	tests/python/test_models.py tests/python/test_runs.py tests/python/test_vehicles.py \
	tests/python/test_worlds.py
TESTS += tests/python/run.sh
AM_TESTS_ENVIRONMENT += PYTHON='$(PYTHON)'; export PYTHON;

if HAVE_PYTHON
packagedir = $(pythondir)/drivegraph
package_DATA = $(python_sources) $(python_stubs) python/drivegraph/_declarations.py
noinst_DATA += python/drivegraph/_paths.py

python/drivegraph/_declarations.py: lib/apps/python/bind.py $(include_HEADERS) $(parts_HEADERS)
	$(AM_V_GEN)$(MKDIR_P) python/drivegraph && \
	$(PYTHON) $(srcdir)/lib/apps/python/bind.py $(srcdir)/lib/include/drivegraph.h $@ && touch $@

python/drivegraph/_paths.py: $(python_sources) $(python_stubs) libdrivegraph.la Makefile
	$(AM_V_GEN)$(MKDIR_P) python/drivegraph && \
	for file in $(python_sources) $(python_stubs); do \
		cp -f $(srcdir)/$$file python/drivegraph/ || exit; done && . ./libdrivegraph.la && \
	printf 'LIBRARY = r"%s"\nDATA = r"%s"\n' \
		"$(abs_builddir)/.libs/$$dlname" '$(abs_top_srcdir)' >$@

install-python-paths:
	. ./libdrivegraph.la && sed \
		-e "s|[@]LIBRARY@|$(libdir)/$$dlname|; s|[@]DATA@|$(pkgdatadir)|" \
		-e 's|[@]PACKAGE@|$(packagedir)|' \
		$(srcdir)/lib/apps/install/paths.py.in >'$(DESTDIR)$(packagedir)/_paths.py'
	chmod 644 '$(DESTDIR)$(packagedir)/_paths.py'

uninstall-python:
	rm -rf '$(DESTDIR)$(packagedir)/_paths.py' '$(DESTDIR)$(packagedir)/__pycache__'

installcheck-python:
	cd / && PYTHONPATH='$(pythondir)' $(PYTHON) -B '$(pkgdatadir)/examples/braking.py' | grep stops

# The same drive from Python and from C.
EXTRA_PROGRAMS += tests/python/baseline
tests_python_baseline_LDADD = libdrivegraph.la
BENCHMARKS += python/bench
bench_helpers = tests/python/baseline
noinst_DATA += python/bench
python/bench: python/drivegraph/_paths.py python/drivegraph/_declarations.py
	$(AM_V_GEN)printf '#!/bin/sh\nPYTHONPATH="%s" exec "%s" -B "%s" "%s"\n' '$(abs_builddir)/python' \
		'$(PYTHON)' '$(abs_top_srcdir)/tests/python/bench.py' \
		'$(abs_builddir)/tests/python/baseline' >$@ && chmod +x $@

python_install = install-python-paths
python_uninstall = uninstall-python
python_installcheck = installcheck-python
endif

install-data-hook: $(python_install)
uninstall-local: $(python_uninstall)
installcheck-local: $(python_installcheck)
clean-local: clean-python
clean-python:
	rm -rf python
.PHONY: install-python-paths uninstall-python installcheck-python clean-python
