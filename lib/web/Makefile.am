# The report and the live page. They are part of the command; the library knows nothing of them.

web_sources = \
	lib/web/assets.h \
	lib/web/authoring.c \
	lib/web/channels.c \
	lib/web/channels.h \
	lib/web/describe.c \
	lib/web/describe.h \
	lib/web/draft.c \
	lib/web/draft.h \
	lib/web/edits.c \
	lib/web/edits.h \
	lib/web/entries.c \
	lib/web/entries.h \
	lib/web/folder.c \
	lib/web/folder.h \
	lib/web/json.c \
	lib/web/json.h \
	lib/web/layout.c \
	lib/web/layout.h \
	lib/web/loading.c \
	lib/web/loading.h \
	lib/web/outline.c \
	lib/web/outline.h \
	lib/web/report.c \
	lib/web/requests.c \
	lib/web/requests.h \
	lib/web/saving.c \
	lib/web/server.c \
	lib/web/session.c \
	lib/web/session.h \
	lib/web/stage.c \
	lib/web/stage.h \
	lib/web/terrain.c \
	lib/web/terrain.h \
	lib/web/watch.c \
	lib/web/watch.h

web_page = \
	lib/web/page/data/scene.ts \
	lib/web/page/data/track.ts \
	lib/web/page/data/units.ts \
	lib/web/page/data/unpack.ts \
	lib/web/page/live/controls.ts \
	lib/web/page/live/dashboard.ts \
	lib/web/page/live/driver.ts \
	lib/web/page/live/editors.ts \
	lib/web/page/live/ground_panel.ts \
	lib/web/page/live/grounds.ts \
	lib/web/page/live/live.css \
	lib/web/page/live/live.ts \
	lib/web/page/live/saving.ts \
	lib/web/page/live/server.ts \
	lib/web/page/live/tuning.ts \
	lib/web/page/main.ts \
	lib/web/page/panels/chart.ts \
	lib/web/page/panels/dom.ts \
	lib/web/page/panels/fields.ts \
	lib/web/page/panels/gauges.ts \
	lib/web/page/panels/panels.css \
	lib/web/page/panels/plots.ts \
	lib/web/page/panels/powertrain.ts \
	lib/web/page/panels/subjects.ts \
	lib/web/page/report/curves.ts \
	lib/web/page/report/path.ts \
	lib/web/page/report/report.ts \
	lib/web/page/report/tuning.ts \
	lib/web/page/style.css \
	lib/web/page/world/camera.ts \
	lib/web/page/world/hull.ts \
	lib/web/page/world/parts.ts \
	lib/web/page/world/surface.ts \
	lib/web/page/world/terrain.ts \
	lib/web/page/world/tile.ts \
	lib/web/page/world/vehicle.ts \
	lib/web/page/world/view.ts

web_packages = lib/web/package.json lib/web/package-lock.json

command_sources += lib/web/command.c lib/web/web.h
EXTRA_DIST += $(web_page) $(web_packages) lib/web/embed.sh \
	lib/web/eslint.config.js lib/web/tsconfig.json lib/web/tests

if HAVE_WEB
command_sources += $(web_sources)
nodist_drivegraph_SOURCES = lib/web/assets.c
nodist_tests_drivegraph_shared_SOURCES = lib/web/assets.c
else
command_sources += lib/web/absent.c
endif

# three.js, uPlot and esbuild, in their locked versions. None of their install scripts is run.
web_modules = lib/web/npm/node_modules
web_licences = $(web_modules)/three/LICENSE $(web_modules)/uplot/LICENSE
lib/web/npm/installed: $(web_packages)
	$(AM_V_GEN)$(MKDIR_P) lib/web/npm && \
		cp -f $(srcdir)/lib/web/package.json $(srcdir)/lib/web/package-lock.json lib/web/npm && \
		(cd lib/web/npm && $(NPM) ci --omit=dev --ignore-scripts --no-audit --no-fund \
		--prefer-offline --loglevel=error >/dev/null) && touch $@ || \
		{ echo 'npm failed. To go on without serve and --report, configure with --disable-web.' >&2; \
		exit 1; }

lib/web/assets.c: lib/web/npm/installed $(web_page) lib/web/embed.sh
	$(AM_V_GEN)NODE_PATH=$(web_modules) $(web_modules)/.bin/esbuild $(srcdir)/lib/web/page/main.ts \
		--bundle --minify --target=es2022 --log-level=warning --outfile=lib/web/npm/page.js \
		--banner:js="/*! three.js and uPlot: $$(cat $(web_licences)) */" && \
		$(SHELL) $(srcdir)/lib/web/embed.sh lib/web/npm/page.js lib/web/npm/page.css >$@.new && \
		mv $@.new $@

CLEANFILES += lib/web/assets.c
distclean-local:
	rm -rf lib/web/npm
