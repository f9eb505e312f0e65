# libFuzzer on the readers. `make check` replays the seeds, and each input that ever found a fault.

fuzz_targets = tests/fuzz/targets.c tests/fuzz/targets.h
fuzz_cppflags = $(AM_CPPFLAGS) -DDG_SOURCE_TREE='"$(abs_top_srcdir)"'
fuzz_tidy_files = tests/fuzz/fuzzer.c tests/fuzz/replay.c tests/fuzz/targets.c

TESTS += tests/fuzz/replay.sh
check_PROGRAMS += tests/fuzz/replayer
tests_fuzz_replayer_SOURCES = tests/fuzz/replay.c $(fuzz_targets)
tests_fuzz_replayer_CPPFLAGS = $(fuzz_cppflags)
tests_fuzz_replayer_LDADD = libcore.la

EXTRA_PROGRAMS += tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c $(fuzz_targets)
tests_fuzz_fuzzer_CPPFLAGS = $(fuzz_cppflags)
tests_fuzz_fuzzer_LDFLAGS = -Wc,-fsanitize=fuzzer
tests_fuzz_fuzzer_LDADD = libcore.la

EXTRA_DIST += tests/fuzz/cart.xml tests/fuzz/fields.lua tests/fuzz/fields.xml tests/fuzz/findings \
	tests/fuzz/fuzz.sh tests/fuzz/hulls.yaml tests/fuzz/replay.sh tests/fuzz/resumed_car.yaml \
	tests/fuzz/resumed_parts.yaml tests/fuzz/seeds tests/fuzz/corpus.sh tests/fuzz/words.dict

# Builds the library again in fuzz/, with Clang and its sanitizers.
FUZZ_SECONDS = 600
FUZZ_TARGETS =
fuzz: drivegraph$(EXEEXT) source-tree
	test -f fuzz/Makefile || { mkdir -p fuzz && cd fuzz && '$(abs_top_srcdir)/configure' -q \
		--enable-sanitizers --disable-avx2 --disable-shared --disable-web CC=clang \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' CPPFLAGS=-DDG_POOL_UNCHUNKED; }
	$(MAKE) -C fuzz tests/fuzz/fuzzer
	cd fuzz && SOURCE='$(abs_top_srcdir)' BUILD='$(abs_top_builddir)' \
		$(SHELL) '$(abs_top_srcdir)/tests/fuzz/fuzz.sh' $(FUZZ_SECONDS) $(FUZZ_TARGETS)
.PHONY: fuzz
