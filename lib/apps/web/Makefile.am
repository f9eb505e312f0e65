# The report and the live page. They are part of the command; the library knows nothing of them.

web_sources = \
	lib/apps/web/assets.h \
	lib/apps/web/authoring.c \
	lib/apps/web/channels.c \
	lib/apps/web/channels.h \
	lib/apps/web/describe.c \
	lib/apps/web/describe.h \
	lib/apps/web/draft.c \
	lib/apps/web/draft.h \
	lib/apps/web/driving.c \
	lib/apps/web/edits.c \
	lib/apps/web/edits.h \
	lib/apps/web/entries.c \
	lib/apps/web/entries.h \
	lib/apps/web/folder.c \
	lib/apps/web/folder.h \
	lib/apps/web/json.c \
	lib/apps/web/json.h \
	lib/apps/web/layout.c \
	lib/apps/web/layout.h \
	lib/apps/web/loading.c \
	lib/apps/web/loading.h \
	lib/apps/web/outline.c \
	lib/apps/web/outline.h \
	lib/apps/web/report.c \
	lib/apps/web/request.c \
	lib/apps/web/request.h \
	lib/apps/web/ruts.c \
	lib/apps/web/ruts.h \
	lib/apps/web/saving.c \
	lib/apps/web/server.c \
	lib/apps/web/session.c \
	lib/apps/web/session.h \
	lib/apps/web/simulation.c \
	lib/apps/web/simulation.h \
	lib/apps/web/solids.c \
	lib/apps/web/solids.h \
	lib/apps/web/terrain.c \
	lib/apps/web/terrain.h \
	lib/apps/web/watch.c \
	lib/apps/web/watch.h

web_page = \
	lib/apps/web/page/data/scene.ts \
	lib/apps/web/page/data/track.ts \
	lib/apps/web/page/data/units.ts \
	lib/apps/web/page/data/unpack.ts \
	lib/apps/web/page/live/controls.ts \
	lib/apps/web/page/live/dashboard.ts \
	lib/apps/web/page/live/driver.ts \
	lib/apps/web/page/live/editors.ts \
	lib/apps/web/page/live/ground_panel.ts \
	lib/apps/web/page/live/grounds.ts \
	lib/apps/web/page/live/live.css \
	lib/apps/web/page/live/live.ts \
	lib/apps/web/page/live/saving.ts \
	lib/apps/web/page/live/server.ts \
	lib/apps/web/page/live/tuning.ts \
	lib/apps/web/page/main.ts \
	lib/apps/web/page/panels/chart.ts \
	lib/apps/web/page/panels/dom.ts \
	lib/apps/web/page/panels/fields.ts \
	lib/apps/web/page/panels/gauges.ts \
	lib/apps/web/page/panels/panels.css \
	lib/apps/web/page/panels/plots.ts \
	lib/apps/web/page/panels/powertrain.ts \
	lib/apps/web/page/panels/plotted.ts \
	lib/apps/web/page/report/curves.ts \
	lib/apps/web/page/report/path.ts \
	lib/apps/web/page/report/report.ts \
	lib/apps/web/page/report/tuning.ts \
	lib/apps/web/page/style.css \
	lib/apps/web/page/world/band.ts \
	lib/apps/web/page/world/camera.ts \
	lib/apps/web/page/world/hull.ts \
	lib/apps/web/page/world/parts.ts \
	lib/apps/web/page/world/ram.ts \
	lib/apps/web/page/world/ruts.ts \
	lib/apps/web/page/world/scenery.ts \
	lib/apps/web/page/world/solids.ts \
	lib/apps/web/page/world/surface.ts \
	lib/apps/web/page/world/terrain.ts \
	lib/apps/web/page/world/tile.ts \
	lib/apps/web/page/world/vehicle.ts \
	lib/apps/web/page/world/view.ts

web_packages = lib/apps/web/package.json lib/apps/web/package-lock.json

command_sources += lib/apps/web/command.c lib/apps/web/web.h
EXTRA_DIST += $(web_page) $(web_packages) lib/apps/web/embed.sh \
	lib/apps/web/eslint.config.js lib/apps/web/tsconfig.json lib/apps/web/tests

if HAVE_WEB
command_sources += $(web_sources)
nodist_drivegraph_SOURCES += lib/apps/web/assets.c
else
command_sources += lib/apps/web/absent.c
endif

# three.js, uPlot and esbuild, in their locked versions. None of their install scripts is run.
web_modules = lib/apps/web/npm/node_modules
web_licences = $(web_modules)/three/LICENSE $(web_modules)/uplot/LICENSE
lib/apps/web/npm/installed: $(web_packages)
	$(AM_V_GEN)$(MKDIR_P) lib/apps/web/npm && \
		cp -f $(srcdir)/lib/apps/web/package.json $(srcdir)/lib/apps/web/package-lock.json lib/apps/web/npm && \
		(cd lib/apps/web/npm && $(NPM) ci --omit=dev --ignore-scripts --no-audit --no-fund \
		--prefer-offline --loglevel=error >/dev/null) && touch $@ || \
		{ echo 'npm failed. To go on without serve and --report, configure with --disable-web.' >&2; \
		exit 1; }

lib/apps/web/assets.c: lib/apps/web/npm/installed $(web_page) lib/apps/web/embed.sh
	$(AM_V_GEN)NODE_PATH=$(web_modules) $(web_modules)/.bin/esbuild $(srcdir)/lib/apps/web/page/main.ts \
		--bundle --minify --target=es2022 --log-level=warning --outfile=lib/apps/web/npm/page.js \
		--banner:js="/*! three.js and uPlot: $$(cat $(web_licences)) */" && \
		$(SHELL) $(srcdir)/lib/apps/web/embed.sh lib/apps/web/npm/page.js lib/apps/web/npm/page.css >$@.new && \
		mv $@.new $@

CLEANFILES += lib/apps/web/assets.c
distclean-local:
	rm -rf lib/apps/web/npm
