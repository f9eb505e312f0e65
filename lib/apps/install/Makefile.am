# What an installation needs: its folders, the pkg-config file, the man page and the completion.

EXTRA_DIST += lib/drivegraph.pc.in lib/apps/install/completion.bash lib/apps/install/drivegraph.1.in \
	lib/apps/install/folders.sh lib/apps/install/manual.awk

# Make may be given other folders than configure was. This file changes only when they do, and all
# that has them inside it is then made again.
folders = $(SHELL) $(srcdir)/lib/apps/install/folders.sh
install_folders = '$(prefix)' '$(bindir)' '$(libdir)' '$(pkglibdir)' '$(pkgdatadir)' \
	'$(includedir)' '$(pkgconfigdir)'
install-folders: always
	@$(folders) check $(install_folders) '$(DESTDIR)'
	@test "$$(cat $@ 2>/dev/null)" = "$$(echo $(install_folders))" || echo $(install_folders) >$@
always:

# A route leads from one folder to another, and so holds in an installation that has been moved.
install-folders.h: install-folders
	$(AM_V_GEN)printf '#define DG_%s "%s"\n' \
		DATA_DIRECTORY '$(pkgdatadir)' MODULE_DIRECTORY '$(pkglibdir)' \
		LIBRARY_TO_DATA "$$($(folders) route '$(libdir)' '$(pkgdatadir)')" \
		COMMAND_TO_DATA "$$($(folders) route '$(bindir)' '$(pkgdatadir)')" \
		COMMAND_TO_MODULES "$$($(folders) route '$(bindir)' '$(pkglibdir)')" >$@.new && mv $@.new $@
objects_with_folders = lib/formats/file/shipped.lo lib/apps/common/layout.$(OBJEXT)
$(objects_with_folders): install-folders.h

# These have the release's number inside them.
objects_with_version = lib/model/context.lo lib/tools/package.lo lib/tools/packaging.lo
$(objects_with_version): configure.ac

# The prefix is found from the file's own place, so that it can be moved. pkg-config must recognise
# the system's folders, so those are spelt out.
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = drivegraph.pc
drivegraph.pc: lib/drivegraph.pc.in install-folders Makefile
	$(AM_V_GEN)case '$(prefix):$(pkgconfigdir)' in \
		/usr:* | /:* | :*) root='$(prefix)' ;; \
		*:'$(prefix)'/*) root='$${pcfiledir}'/$$($(folders) route '$(pkgconfigdir)' '$(prefix)') ;; \
		*) root='$(prefix)' ;; \
	esac && \
	sed -e 's|[@]libdir@|$(libdir)|; s|[@]includedir@|$(includedir)|' \
		-e 's|[@]pkgdatadir@|$(pkgdatadir)|; s|=$(prefix)/|=$${prefix}/|' \
		-e "s|[@]prefix@|$$root|" -e 's|[@]VERSION@|$(VERSION)|; s|[@]LIBS@|$(LIBS)|' \
		-e 's|[@]REQUIRED_MODULES@|$(REQUIRED_MODULES)|' $(srcdir)/lib/drivegraph.pc.in >$@.new && \
	mv $@.new $@
CLEANFILES += drivegraph.pc install-folders install-folders.h

# A program that is built for another machine cannot be run to write these.
if !CROSS_COMPILING
manual = $(AWK) -f $(srcdir)/lib/apps/install/manual.awk -v version='$(VERSION)' -v program=./drivegraph

nodist_man1_MANS = drivegraph.1
drivegraph.1: lib/apps/install/drivegraph.1.in lib/apps/install/manual.awk drivegraph$(EXEEXT)
	$(AM_V_GEN)$(manual) -v kind=man $(srcdir)/lib/apps/install/drivegraph.1.in >$@.new && mv $@.new $@

completiondir = $(datadir)/bash-completion/completions
completion_DATA = lib/apps/install/drivegraph
lib/apps/install/drivegraph: lib/apps/install/completion.bash lib/apps/install/manual.awk \
		drivegraph$(EXEEXT) Makefile
	$(AM_V_GEN)$(MKDIR_P) lib/apps/install && \
		$(manual) -v kind=bash -v shipped='$(nobase_dist_pkgdata_DATA)' \
		$(srcdir)/lib/apps/install/completion.bash >$@.new && mv $@.new $@

annotationsdir = $(pkgdatadir)/editor
annotations_DATA = drivegraph.d.lua
drivegraph.d.lua: drivegraph$(EXEEXT)
	$(AM_V_GEN)./drivegraph schema --lua -o $@
CLEANFILES += drivegraph.d.lua drivegraph.1 lib/apps/install/drivegraph
endif

# Automake leaves folders. Those that are ours go too, unless someone has added to them.
uninstall-hook:
	for folder in '$(pkgdatadir)' '$(pkglibdir)' '$(docdir)' '$(partsdir)' '$(packagedir)'; do \
		case $$folder in */$(PACKAGE)) \
			find "$(DESTDIR)$$folder" -depth -type d -exec rmdir {} + 2>/dev/null || true ;; \
		esac; \
	done

.PHONY: always
