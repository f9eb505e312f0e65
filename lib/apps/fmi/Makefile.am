# The FMU, and the command that writes it.

command_sources += lib/apps/fmi/command.c lib/apps/fmi/export.h
EXTRA_DIST += lib/apps/fmi/notices.in tests/fmi/bench.xml tests/fmi/compare.py tests/fmi/probe.lua

if HAVE_FMI
command_sources += \
	lib/apps/fmi/description.c \
	lib/apps/fmi/description.h \
	lib/apps/fmi/export.c \
	lib/apps/fmi/variables.c \
	lib/apps/fmi/variables.h

fmu_runtime = \
	lib/apps/fmi/access.c \
	lib/apps/fmi/fmi2.h \
	lib/apps/fmi/instance.c \
	lib/apps/fmi/instance.h \
	lib/apps/fmi/linkage.c \
	lib/apps/fmi/state.c \
	lib/apps/fmi/stepping.c

# The binary that goes into every FMU. Libtool would link all of the library and all that it needs;
# from a plain archive, the linker takes only what is used. The ways to libxml2 and to the
# libraries of images and maps are closed: see linkage.c.
fmu_omissions = -Wl,--defsym=dg_xml_read=fmu_omitted,--defsym=dg_grid_read=fmu_omitted \
	-Wl,--defsym=dg_png_read=fmu_omitted,--defsym=dg_tiff_read=fmu_omitted
fmudir = $(pkglibdir)
fmu_PROGRAMS = lib/apps/fmi/fmu.so
lib_apps_fmi_fmu_so_SOURCES = $(fmu_runtime) lib/apps/fmi/variables.c
lib_apps_fmi_fmu_so_CFLAGS = $(AM_CFLAGS) -fPIC
lib_apps_fmi_fmu_so_LDADD = .libs/libcore.a $(FMU_LIBS)
lib_apps_fmi_fmu_so_DEPENDENCIES = libcore.la
lib_apps_fmi_fmu_so_LINK = $(CC) $(lib_apps_fmi_fmu_so_CFLAGS) $(CFLAGS) $(FMU_LDFLAGS) $(fmu_omissions) \
	$(LDFLAGS) -o $@

fmu_DATA = lib/apps/fmi/notices.txt
lib/apps/fmi/notices.txt: lib/apps/fmi/notices.in LICENSE lib/apps/fmi/$(am__dirstamp)
	$(AM_V_GEN)cat '$(srcdir)/lib/apps/fmi/notices.in' '$(srcdir)/LICENSE' >$@
CLEANFILES += $(fmu_DATA)

# For tests/cli/fmu.sh.
check_PROGRAMS += tests/fmi/calls tests/fmi/drive
tests_fmi_calls_SOURCES = tests/fmi/calls.c tests/fmi/importer.c tests/fmi/importer.h
tests_fmi_calls_LDFLAGS = -Wl,--as-needed
tests_fmi_drive_SOURCES = tests/fmi/drive.c tests/fmi/importer.c tests/fmi/importer.h
tests_fmi_drive_LDFLAGS = -Wl,--as-needed
else
command_sources += lib/apps/fmi/absent.c
endif
