# Lua scripts and their sandbox.

libcore_la_SOURCES += \
	lib/script/access.c \
	lib/script/budget.c \
	lib/script/budget.h \
	lib/script/carry.c \
	lib/script/catalogue.c \
	lib/script/catalogue.h \
	lib/script/census.c \
	lib/script/charges.c \
	lib/script/collector.c \
	lib/script/entries.c \
	lib/script/instance.h \
	lib/script/library.c \
	lib/script/matcher.c \
	lib/script/matcher.h \
	lib/script/names.h \
	lib/script/ordering.c \
	lib/script/pack.c \
	lib/script/packing.h \
	lib/script/patterns.c \
	lib/script/program.c \
	lib/script/program.h \
	lib/script/reload.c \
	lib/script/runtime.c \
	lib/script/runtime.h \
	lib/script/sandbox.c \
	lib/script/sandbox.h \
	lib/script/self.c \
	lib/script/state.c \
	lib/script/unpack.c \
	lib/script/vectors.c
