# The command.

# It carries the library inside it, so that build/drivegraph is the real program and not a wrapper.
bin_PROGRAMS = drivegraph
drivegraph_LDADD = libcore.la $(JANSSON_LIBS) $(COMMAND_LIBS)

# Tells the command, until it is installed, where the shipped files are.
noinst_DATA = source-tree
source-tree: Makefile
	$(AM_V_GEN)echo '$(abs_top_srcdir)' >$@
CLEANFILES += source-tree

drivegraph_SOURCES = lib/apps/cli/main.c $(command_sources)
command_sources += \
	lib/apps/cli/cli.h \
	lib/apps/cli/commands.h \
	lib/apps/cli/curves.c \
	lib/apps/cli/curves.h \
	lib/apps/cli/describe.c \
	lib/apps/cli/describe_json.c \
	lib/apps/cli/describe_markdown.c \
	lib/apps/cli/diagram.c \
	lib/apps/cli/fields.c \
	lib/apps/cli/ground.c \
	lib/apps/cli/layout.c \
	lib/apps/cli/new.c \
	lib/apps/cli/options.c \
	lib/apps/cli/output.c \
	lib/apps/cli/page.h \
	lib/apps/cli/quoting.c \
	lib/apps/cli/reconfigure.c \
	lib/apps/cli/recording.c \
	lib/apps/cli/report.c \
	lib/apps/cli/run.c \
	lib/apps/cli/schema.c \
	lib/apps/cli/signals.c \
	lib/apps/cli/state.c \
	lib/apps/cli/state.h \
	lib/apps/cli/summary.c \
	lib/apps/cli/summary.h \
	lib/apps/cli/tire.c \
	lib/apps/cli/topology.c
