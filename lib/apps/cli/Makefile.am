# The command.

# It finds the library from its own place, in the build folder or installed. The library is named past
# Libtool, which would make build/drivegraph a wrapper script.
bin_PROGRAMS = drivegraph
EXTRA_drivegraph_DEPENDENCIES = libdrivegraph.la
if HAVE_SHARED
drivegraph_LDADD = $(APPS_LIBS) $(COMMAND_LIBS)
drivegraph_LDFLAGS = -Wl,--no-as-needed,.libs/libdrivegraph.so,--as-needed \
	-Wl,-rpath,'$$ORIGIN/.libs:$$ORIGIN'/"$$($(folders) route '$(bindir)' '$(libdir)')"
else
drivegraph_LDADD = libdrivegraph.la $(APPS_LIBS) $(COMMAND_LIBS)
endif

# Tells the command, until it is installed, where the shipped files are.
noinst_DATA = source-tree
source-tree: Makefile
	$(AM_V_GEN)echo '$(abs_top_srcdir)' >$@
CLEANFILES += source-tree

drivegraph_SOURCES = lib/apps/cli/main.c $(command_sources)
nodist_drivegraph_SOURCES =
command_sources += \
	lib/apps/cli/check.c \
	lib/apps/cli/curves.c \
	lib/apps/cli/describe.c \
	lib/apps/cli/describe_json.c \
	lib/apps/cli/describe_markdown.c \
	lib/apps/cli/diagram.c \
	lib/apps/cli/encounters.c \
	lib/apps/cli/encounters.h \
	lib/apps/cli/fit/command.c \
	lib/apps/cli/fit/page.c \
	lib/apps/cli/fit/report.h \
	lib/apps/cli/fit/summary.c \
	lib/apps/cli/ground.c \
	lib/apps/cli/manoeuvre.c \
	lib/apps/cli/new.c \
	lib/apps/cli/reconfigure.c \
	lib/apps/cli/reference.h \
	lib/apps/cli/run.c \
	lib/apps/cli/schema.c \
	lib/apps/cli/state.c \
	lib/apps/cli/state.h \
	lib/apps/cli/summary.c \
	lib/apps/cli/summary.h \
	lib/apps/cli/test.c \
	lib/apps/cli/tire.c
