/* Named records, of which a state file is made. One description serves for both directions: each
 * call writes its variable, or fills it in if the archive is being read and has the record.
 *
 * A record is a name, a kind, and a block. doc/reference/snapshots.md has the format. */
#ifndef DG_VEHICLE_SNAPSHOT_ARCHIVE_H
#define DG_VEHICLE_SNAPSHOT_ARCHIVE_H

#include "base/bytes.h"
#include "base/errors.h"
#include "sdk/saved.h"

/* State files hold these numbers. */
typedef enum dg_record_kind {
    DG_GROUP_RECORD,
    DG_REALS_RECORD,
    DG_WORD_RECORD,
    DG_TEXT_RECORD,
    DG_SCRIPT_RECORD,
    DG_ANY_RECORD /* only to look for */
} dg_record_kind;

typedef struct dg_archive {
    dg_bytes *out;     /* NULL if it is being read */
    size_t start;      /* of this group's block, in that */
    dg_cursor records; /* of this group */
    dg_cursor next;    /* after the last that was found, which is where the next usually is */
    dg_cursor latest;  /* the name of that one */
    bool found;        /* the group itself was */
    dg_errors *errors; /* never NULL: whatever it has raised makes the reading void */
} dg_archive;

dg_archive dg_archive_to_write(dg_bytes *out, dg_errors *errors);
dg_archive dg_archive_to_read(dg_cursor records, dg_errors *errors);

static inline bool dg_is_reading(const dg_archive *archive)
{
    return !archive->out;
}

/* A group that is absent reads as empty. */
dg_archive dg_enter_group(dg_archive *parent, const char *name);
/* Only for reading. */
dg_archive dg_enter_spelt(dg_archive *parent, dg_cursor name);
dg_archive dg_enter_numbered(dg_archive *parent, size_t index);
void dg_leave_group(dg_archive *group);
/* The next record of a group that is being read. False past the last. */
bool dg_next_record(dg_archive *archive, dg_cursor *name, dg_cursor *block);
/* Of any kind, in a group that is being read. */
bool dg_has_record(dg_archive *archive, const char *name, dg_cursor *block);

/* These return whether the record is there. One of another size is an error. */
bool dg_archive_block(dg_archive *archive, const char *name, dg_record_kind kind, dg_cursor *block);
bool dg_archive_reals(dg_archive *archive, const char *name, double *reals, size_t count);
bool dg_archive_word(dg_archive *archive, const char *name, uint64_t *word);
bool dg_archive_flag(dg_archive *archive, const char *name, bool *flag);
/* When reading, one above `most` is an error. */
bool dg_archive_index(dg_archive *archive, const char *name, size_t *index, size_t most);
/* Returns the text that the archive has, which is not terminated. */
dg_cursor dg_archive_text(dg_archive *archive, const char *name, const char *text);
/* `table` may be NULL. Returns its first member that is not all there, or NULL. */
const dg_saved *dg_archive_struct(dg_archive *archive, const dg_saved *table, void *base);

/* For a block that is written in place, and ended with dg_end_block. */
size_t dg_begin_record(dg_bytes *out, const char *name, dg_record_kind kind);
/* `ruts` is as dg_ruts_save writes it. Without any, there is no record. */
void dg_archive_ruts(dg_archive *archive, dg_cursor *ruts);

void dg_refuse_record(const dg_archive *archive, const char *name);

static inline dg_cursor dg_spelling(const char *text)
{
    return (dg_cursor){(const unsigned char *)text, strlen(text), false};
}

/* For "%.*s". */
#define DG_SPELT(cursor) \
    (int)((cursor).left < 200 ? (cursor).left : 200), (cursor).at ? (const char *)(cursor).at : ""

#endif
