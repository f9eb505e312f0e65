ACLOCAL_AMFLAGS = -I .aux

AM_CPPFLAGS = -D_XOPEN_SOURCE=700 \
	-DDG_COMMAND_DIRECTORY='"$(bindir)"' -DDG_LIBRARY_DIRECTORY='"$(libdir)"' \
	-DDG_MODULE_DIRECTORY='"$(pkglibdir)"' -DDG_DATA_DIRECTORY='"$(pkgdatadir)"' \
	-I$(srcdir)/lib -I$(srcdir)/lib/include -I$(srcdir)/components \
	$(DEPS_CFLAGS) $(JANSSON_CFLAGS) $(CHECK_CFLAGS) $(OPTIONAL_CFLAGS)

# Without contraction, results do not depend on whether the target can fuse a multiply and an add.
AM_CFLAGS = -std=c11 -ffp-contract=off -fno-math-errno -fvisibility=hidden \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla -Wno-psabi \
	$(EXTRA_CFLAGS)

# Each folder lists its own files.
libcore_la_SOURCES =
nobase_dist_pkgdata_DATA =
include components/files.am
include doc/files.am
include examples/files.am
include graphs/files.am
include lib/base/files.am
include lib/graph/files.am
include lib/ground/files.am
include lib/include/files.am
include lib/scene/files.am
include lib/script/files.am
include lib/sim/files.am
include lib/snapshot/files.am
include lib/solver/files.am
include lib/terrain/files.am
include lib/tire/files.am
include lib/xml/files.am
include lib/yaml/files.am
include scripts/files.am

# ---- The library ----

noinst_LTLIBRARIES = libbase.la libcore.la

libcore_la_LIBADD = libbase.la $(DEPS_LIBS)

lib_LTLIBRARIES = libdrivegraph.la
libdrivegraph_la_SOURCES =
libdrivegraph_la_LIBADD = libcore.la
libdrivegraph_la_LDFLAGS = -version-info $(LIBRARY_VERSION) -no-undefined

include_HEADERS = lib/include/drivegraph.h
partsdir = $(includedir)/drivegraph

CLEANFILES = $(EXTRA_PROGRAMS)

# ---- Shipped files ----

EXTRA_DIST = CONTRIBUTING.md quickstart lib/drivegraph.exports

update-docs: drivegraph$(EXEEXT) source-tree
	./drivegraph describe --markdown >$(srcdir)/doc/components.md
	./drivegraph diagram awd_8x8.xml --shafts | dot -Tsvg -o $(srcdir)/doc/awd_8x8.svg

.PHONY: update-docs

include lib/cli/Makefile.am
include lib/install/Makefile.am
include tests/bench/Makefile.am
include tests/Makefile.am
include tests/api/Makefile.am
include tests/compatibility/Makefile.am
include tests/fuzz/Makefile.am
include tests/random/Makefile.am
include tests/snapshots/Makefile.am
include tests/validation/Makefile.am
include lib/fmi/Makefile.am
include lib/python/Makefile.am
include lib/sweep/Makefile.am
include lib/web/Makefile.am
