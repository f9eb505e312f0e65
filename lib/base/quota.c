#include "base/quota.h"

#include "base/number.h"

dg_status dg_run_on_quota(dg_pool *pool, void (*job)(void *), void *argument, dg_errors *errors)
{
    dg_quota quota = {.max_bytes = DG_MAX_LOAD_MEMORY};
    pool->quota = &quota;
    const dg_locale outer = dg_locale_enter();
    const bool finished = dg_pool_run(pool, job, argument);
    dg_locale_leave(outer);
    pool->quota = NULL;
    const dg_where where = {quota.file, quota.line};
    if (finished)
        return DG_OK;
    if (quota.bytes > quota.max_bytes)
        dg_report(errors, where, "too large to load: it takes more than %zu MiB by this point",
                  quota.max_bytes >> 20);
    else if (quota.comparisons > DG_MAX_COMPARISONS)
        dg_report(errors, where,
                  "too large to load: it takes more than %zu million comparisons of names by this "
                  "point; use fewer patterns, or move them into assemblies",
                  DG_MAX_COMPARISONS / 1000000);
    else
        return DG_OUT_OF_MEMORY(errors);
    return DG_BAD_INPUT;
}

void dg_spend(dg_pool *pool, dg_where where, size_t comparisons)
{
    dg_quota *quota = pool->quota;
    if (!quota)
        return;
    if (where.file) {
        quota->file = where.file;
        quota->line = where.line;
    }
    quota->comparisons += comparisons;
    if (quota->comparisons > DG_MAX_COMPARISONS)
        dg_pool_exhausted(pool);
}
