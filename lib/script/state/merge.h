/* Gives a script's data to an edited version of it, for a reload or a snapshot. */
#ifndef DG_SCRIPT_STATE_MERGE_H
#define DG_SCRIPT_STATE_MERGE_H

#include "base/bytes.h"
#include "script/binding/instance.h"

typedef enum dg_merge_note {
    DG_STARTED_AFRESH,
    DG_KEPT_UNSURE, /* it differs from the new script's, and may be state or an edited constant */
    DG_WOULD_BE_LOST
} dg_merge_note;

/* What is left of an earlier version of a script. */
typedef struct dg_old_script {
    dg_cursor data;
    dg_cursor start;     /* its data at a fresh start; empty if that is not known */
    dg_cursor words;     /* of its code; likewise */
    const char *derived; /* without `start`: variables that are known not to be state, as " a b " */
    void (*tell)(void *listener, dg_merge_note note, const char *variable); /* may be NULL */
    void *listener;
} dg_old_script;

/* Gives an instance that has just started what is state in that. */
bool dg_merge(dg_sandbox *sandbox, dg_instance *instance, int self, const dg_old_script *old,
              dg_errors *errors);
/* Appends the names that the code mentions, as " a b ". */
void dg_put_words(dg_bytes *bytes, const dg_code *code);

#endif
