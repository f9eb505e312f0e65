# The command.

# It carries the library inside it, so that build/drivegraph is the real program and not a wrapper.
bin_PROGRAMS = drivegraph
drivegraph_LDADD = libcore.la $(APPS_LIBS) $(COMMAND_LIBS)

# Tells the command, until it is installed, where the shipped files are.
noinst_DATA = source-tree
source-tree: Makefile
	$(AM_V_GEN)echo '$(abs_top_srcdir)' >$@
CLEANFILES += source-tree

drivegraph_SOURCES = lib/apps/cli/main.c $(command_sources)
nodist_drivegraph_SOURCES = lib/apps/install/routes.c
command_sources += \
	lib/apps/cli/commands.c \
	lib/apps/cli/commands.h \
	lib/apps/cli/curves.c \
	lib/apps/cli/describe.c \
	lib/apps/cli/describe_json.c \
	lib/apps/cli/describe_json.h \
	lib/apps/cli/describe_markdown.c \
	lib/apps/cli/describe_markdown.h \
	lib/apps/cli/diagram.c \
	lib/apps/cli/ground.c \
	lib/apps/cli/new.c \
	lib/apps/cli/reconfigure.c \
	lib/apps/cli/run.c \
	lib/apps/cli/schema.c \
	lib/apps/cli/schema.h \
	lib/apps/cli/state.c \
	lib/apps/cli/state.h \
	lib/apps/cli/summary.c \
	lib/apps/cli/summary.h \
	lib/apps/cli/tire.c
