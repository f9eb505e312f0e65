# The FMU, and the command that writes it.

command_sources += lib/fmi/command.c lib/fmi/export.h
EXTRA_DIST += lib/fmi/notices.in tests/fmi/bench.xml tests/fmi/compare.py tests/fmi/probe.lua

if HAVE_FMI
command_sources += \
	lib/fmi/archive.c \
	lib/fmi/description.c \
	lib/fmi/export.c \
	lib/fmi/manifest.h \
	lib/fmi/packing.c \
	lib/fmi/places.c \
	lib/fmi/variables.c \
	lib/fmi/variables.h

fmu_runtime = \
	lib/fmi/access.c \
	lib/fmi/instance.c \
	lib/fmi/resources.c \
	lib/fmi/standins.c \
	lib/fmi/state.c \
	lib/fmi/stepping.c

# The binary that goes into every FMU. Libtool would link all of the library and all that it needs;
# from a plain archive, the linker takes only what is used.
fmudir = $(pkglibdir)
fmu_PROGRAMS = lib/fmi/fmu.so
lib_fmi_fmu_so_SOURCES = $(fmu_runtime) lib/fmi/variables.c lib/fmi/fmi2.h lib/fmi/instance.h
lib_fmi_fmu_so_CFLAGS = $(AM_CFLAGS) -fPIC
lib_fmi_fmu_so_LDADD = .libs/libcore.a $(FMU_LIBS)
lib_fmi_fmu_so_DEPENDENCIES = libcore.la
lib_fmi_fmu_so_LINK = $(CC) $(lib_fmi_fmu_so_CFLAGS) $(CFLAGS) $(FMU_LDFLAGS) $(LDFLAGS) -o $@

fmu_DATA = lib/fmi/notices.txt
lib/fmi/notices.txt: lib/fmi/notices.in LICENSE lib/fmi/$(am__dirstamp)
	$(AM_V_GEN)cat '$(srcdir)/lib/fmi/notices.in' '$(srcdir)/LICENSE' >$@
CLEANFILES += $(fmu_DATA)

# For tests/cli/fmu.sh.
check_PROGRAMS += tests/fmi/calls
tests_fmi_calls_SOURCES = tests/fmi/calls.c tests/fmi/importer.c tests/fmi/importer.h
tests_fmi_calls_LDFLAGS = -Wl,--as-needed
else
command_sources += lib/fmi/absent.c
endif
