ACLOCAL_AMFLAGS = -I .aux

AM_CPPFLAGS = -D_XOPEN_SOURCE=700 \
	-I$(srcdir)/lib -I$(srcdir)/lib/include -I$(srcdir)/components \
	$(DEPS_CFLAGS) $(APPS_CFLAGS) $(CHECK_CFLAGS) $(OPTIONAL_CFLAGS)

# Without contraction, results do not depend on whether the target can fuse a multiply and an add.
AM_CFLAGS = -std=c11 -ffp-contract=off -fno-math-errno -fvisibility=hidden \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla -Wno-psabi \
	$(EXTRA_CFLAGS)

# Each folder lists its own files.
libcore_la_SOURCES =
command_sources =
nobase_dist_pkgdata_DATA =
include components/files.am
include components/bench/files.am
include components/bodies/files.am
include components/brakes/files.am
include components/couplings/files.am
include components/custom/files.am
include components/electric/files.am
include components/engines/files.am
include components/gearing/files.am
include components/hydraulics/files.am
include components/joints/files.am
include components/sdk/files.am
include components/tracks/files.am
include components/wheels/files.am
include doc/files.am
include examples/files.am
include graphs/files.am
include lib/analysis/files.am
include lib/analysis/fit/files.am
include lib/analysis/lint/files.am
include lib/analysis/manoeuvre/files.am
include lib/analysis/sweep/files.am
include lib/apps/common/files.am
include lib/base/files.am
include lib/fields/files.am
include lib/formats/file/files.am
include lib/formats/table/files.am
include lib/formats/terrain/files.am
include lib/formats/tir/files.am
include lib/formats/xml/files.am
include lib/formats/yaml/files.am
include lib/include/files.am
include lib/model/files.am
include lib/model/compiler/files.am
include lib/physics/ground/files.am
include lib/physics/kinematics/files.am
include lib/physics/solver/files.am
include lib/physics/tire/files.am
include lib/scene/files.am
include lib/script/files.am
include lib/tools/files.am
include lib/vehicle/files.am
include lib/vehicle/snapshot/files.am
include lib/world/files.am
include scripts/files.am

# ---- The library ----

# Its objects, for the tests of its private parts and for the FMU.
noinst_LTLIBRARIES = libcore.la
libcore_la_LIBADD = $(DEPS_LIBS)

lib_LTLIBRARIES = libdrivegraph.la
libdrivegraph_la_SOURCES =
libdrivegraph_la_LIBADD = libcore.la
libdrivegraph_la_LDFLAGS = -version-info $(LIBRARY_VERSION) -no-undefined

include_HEADERS = lib/include/drivegraph.h
partsdir = $(includedir)/drivegraph

CLEANFILES = $(EXTRA_PROGRAMS)

# ---- Shipped files ----

EXTRA_DIST = quickstart lib/drivegraph.exports

update-docs: drivegraph$(EXEEXT) source-tree
	./drivegraph describe --markdown >$(srcdir)/doc/reference/components.md
	./drivegraph diagram awd_8x8.xml --shafts | dot -Tsvg -o $(srcdir)/doc/tutorial/awd_8x8.svg

.PHONY: update-docs

include lib/apps/cli/Makefile.am
include lib/apps/install/Makefile.am
include tests/bench/Makefile.am
include tests/Makefile.am
include tests/api/Makefile.am
include tests/compatibility/Makefile.am
include tests/fuzz/Makefile.am
include tests/random/Makefile.am
include tests/snapshots/Makefile.am
include tests/validation/Makefile.am
include lib/apps/fmi/Makefile.am
include lib/apps/python/Makefile.am
include lib/apps/cli/sweep/Makefile.am
include lib/apps/web/Makefile.am
