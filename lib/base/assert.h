/* Invariants of the library's own, checked in builds with --enable-assertions. Never use one for
 * what a user's file or a host's call can cause: that gets an error. */
#ifndef DG_BASE_ASSERT_H
#define DG_BASE_ASSERT_H

#ifndef DG_ASSERTIONS
#define DG_ASSERTIONS 0
#endif

/* The analyser learns the invariants from them. */
#if DG_ASSERTIONS || defined __clang_analyzer__
#undef NDEBUG
#include <assert.h>
#define DG_ASSERT(condition) assert(condition)
#else
/* The condition is compiled, and not evaluated. */
#define DG_ASSERT(condition) ((void)sizeof !(condition))
#endif

#endif
