# The command.

# It carries the library inside it, so that build/drivegraph is the real program and not a wrapper.
bin_PROGRAMS = drivegraph
drivegraph_LDADD = libcore.la $(JANSSON_LIBS) $(COMMAND_LIBS)

# Tells the command, until it is installed, where the shipped files are.
noinst_DATA = source-tree
source-tree: Makefile
	$(AM_V_GEN)echo '$(abs_top_srcdir)' >$@
CLEANFILES += source-tree

drivegraph_SOURCES = lib/cli/main.c $(command_sources)
command_sources = \
	lib/cli/cli.h \
	lib/cli/commands.h \
	lib/cli/curves.c \
	lib/cli/curves.h \
	lib/cli/describe.c \
	lib/cli/describe_json.c \
	lib/cli/describe_markdown.c \
	lib/cli/diagram.c \
	lib/cli/fields.c \
	lib/cli/ground.c \
	lib/cli/layout.c \
	lib/cli/manoeuvre/advice.c \
	lib/cli/manoeuvre/braking.c \
	lib/cli/manoeuvre/coast_down.c \
	lib/cli/manoeuvre/command.c \
	lib/cli/manoeuvre/driver.c \
	lib/cli/manoeuvre/driver.h \
	lib/cli/manoeuvre/fit.c \
	lib/cli/manoeuvre/fit.h \
	lib/cli/manoeuvre/flat_out.c \
	lib/cli/manoeuvre/grade.c \
	lib/cli/manoeuvre/lane_change.c \
	lib/cli/manoeuvre/lanes.c \
	lib/cli/manoeuvre/lanes.h \
	lib/cli/manoeuvre/mishaps.c \
	lib/cli/manoeuvre/sheet.c \
	lib/cli/manoeuvre/sheet.h \
	lib/cli/manoeuvre/steady_circle.c \
	lib/cli/manoeuvre/step_steer.c \
	lib/cli/manoeuvre/subject.c \
	lib/cli/manoeuvre/subject.h \
	lib/cli/manoeuvre/tests.h \
	lib/cli/manoeuvre/tilt_table.c \
	lib/cli/manoeuvre/track.c \
	lib/cli/manoeuvre/track.h \
	lib/cli/manoeuvre/turn.c \
	lib/cli/manoeuvre/turn.h \
	lib/cli/manoeuvre/turning_circle.c \
	lib/cli/new.c \
	lib/cli/options.c \
	lib/cli/output.c \
	lib/cli/page.h \
	lib/cli/quoting.c \
	lib/cli/reconfigure.c \
	lib/cli/recording.c \
	lib/cli/report.c \
	lib/cli/run.c \
	lib/cli/schema.c \
	lib/cli/signals.c \
	lib/cli/state.c \
	lib/cli/state.h \
	lib/cli/summary.c \
	lib/cli/summary.h \
	lib/cli/tire.c \
	lib/cli/topology.c
