#include "vehicle/snapshot/archive.h"

#include <stdio.h>

#include "physics/ground/ruts.h"

dg_archive dg_archive_to_write(dg_bytes *out, dg_errors *errors)
{
    return (dg_archive){.out = out, .found = true, .errors = errors};
}

dg_archive dg_archive_to_read(dg_cursor records, dg_errors *errors)
{
    return (dg_archive){.records = records, .next = records, .found = true, .errors = errors};
}

void dg_refuse_record(const dg_archive *archive, const char *name)
{
    dg_report(archive->errors, DG_NOWHERE, "the snapshot's record '%s' does not fit", name);
}

size_t dg_begin_record(dg_bytes *out, const char *name, dg_record_kind kind)
{
    dg_put_text(out, name);
    dg_put_count(out, kind);
    return dg_begin_block(out);
}

static bool take_record(dg_archive *archive, dg_cursor *name, uint64_t *kind, dg_cursor *block)
{
    if (!archive->next.left)
        return false;
    *name = dg_take_sized(&archive->next);
    *kind = dg_take_count(&archive->next);
    *block = dg_take_block(&archive->next);
    if (!archive->next.failed)
        return true;
    archive->records = archive->next = (dg_cursor){0};
    return DG_FAIL(archive->errors, DG_NOWHERE, "the snapshot is damaged: a record is cut short");
}

bool dg_next_record(dg_archive *archive, dg_cursor *name, dg_cursor *block)
{
    uint64_t kind;
    return take_record(archive, name, &kind, block);
}

static bool find_spelt(dg_archive *archive, dg_cursor wanted, dg_record_kind kind, dg_cursor *block)
{
    dg_cursor name, its_block;
    uint64_t its_kind;
    for (int pass = 0; pass < 2; pass++, archive->next = archive->records)
        while (take_record(archive, &name, &its_kind, &its_block))
            if ((its_kind == kind || kind == DG_ANY_RECORD) &&
                dg_cursor_equals(name, wanted.at, wanted.left)) {
                archive->latest = name;
                *block = its_block;
                return true;
            }
    return false;
}

static bool find(dg_archive *archive, const char *wanted, dg_record_kind kind, dg_cursor *block)
{
    return archive->records.left && find_spelt(archive, dg_spelling(wanted), kind, block);
}

bool dg_has_record(dg_archive *archive, const char *name, dg_cursor *block)
{
    return find(archive, name, DG_ANY_RECORD, block);
}

dg_archive dg_enter_spelt(dg_archive *parent, dg_cursor name)
{
    dg_archive group = {.errors = parent->errors};
    group.found = find_spelt(parent, name, DG_GROUP_RECORD, &group.records);
    group.next = group.records;
    return group;
}

dg_archive dg_enter_group(dg_archive *parent, const char *name)
{
    if (dg_is_reading(parent))
        return dg_enter_spelt(parent, dg_spelling(name));
    dg_archive group = dg_archive_to_write(parent->out, parent->errors);
    group.start = dg_begin_record(group.out, name, DG_GROUP_RECORD);
    return group;
}

dg_archive dg_enter_numbered(dg_archive *parent, size_t index)
{
    char name[24];
    snprintf(name, sizeof name, "%zu", index + 1);
    return dg_enter_group(parent, name);
}

void dg_leave_group(dg_archive *group)
{
    if (group->out)
        dg_end_block(group->out, group->start);
}

bool dg_archive_block(dg_archive *archive, const char *name, dg_record_kind kind, dg_cursor *block)
{
    if (dg_is_reading(archive))
        return find(archive, name, kind, block);
    const size_t start = dg_begin_record(archive->out, name, kind);
    dg_put(archive->out, block->at, block->left);
    dg_end_block(archive->out, start);
    return true;
}

void dg_archive_ruts(dg_archive *archive, dg_cursor *ruts)
{
    if ((dg_is_reading(archive) || ruts->left) &&
        dg_archive_block(archive, "ruts", DG_REALS_RECORD, ruts) && !dg_ruts_are_sound(*ruts))
        dg_refuse_record(archive, "ruts");
}

/* Doubles too are words, as far as the order of their bytes goes. */
static bool archive_words(dg_archive *archive, const char *name, dg_record_kind kind, void *words,
                          size_t count)
{
    unsigned char *at = words;
    uint64_t word;
    dg_cursor block;
    if (archive->out) {
        const size_t start = dg_begin_record(archive->out, name, kind);
        for (size_t i = 0; i < count; i++, at += sizeof word) {
            memcpy(&word, at, sizeof word);
            dg_put_word(archive->out, word);
        }
        dg_end_block(archive->out, start);
        return true;
    }
    if (!find(archive, name, kind, &block))
        return false;
    if (block.left != count * sizeof word) {
        dg_refuse_record(archive, name);
        return false;
    }
    for (size_t i = 0; i < count; i++, at += sizeof word) {
        word = dg_take_word(&block);
        memcpy(at, &word, sizeof word);
    }
    return true;
}

bool dg_archive_reals(dg_archive *archive, const char *name, double *reals, size_t count)
{
    return archive_words(archive, name, DG_REALS_RECORD, reals, count);
}

bool dg_archive_word(dg_archive *archive, const char *name, uint64_t *word)
{
    return archive_words(archive, name, DG_WORD_RECORD, word, 1);
}

bool dg_archive_index(dg_archive *archive, const char *name, size_t *index, size_t most)
{
    uint64_t word = *index;
    const bool found = dg_archive_word(archive, name, &word);
    if (word > most)
        dg_refuse_record(archive, name);
    else
        *index = (size_t)word;
    return found;
}

bool dg_archive_flag(dg_archive *archive, const char *name, bool *flag)
{
    size_t number = *flag;
    const bool found = dg_archive_index(archive, name, &number, 1);
    *flag = number != 0;
    return found;
}

dg_cursor dg_archive_text(dg_archive *archive, const char *name, const char *text)
{
    dg_cursor block = {(const unsigned char *)text, archive->out ? strlen(text) : 0, false};
    dg_archive_block(archive, name, DG_TEXT_RECORD, &block);
    return block;
}

static bool archive_int(dg_archive *archive, const char *name, int *number)
{
    uint64_t word = (uint64_t)(int64_t)*number;
    const bool found = dg_archive_word(archive, name, &word);
    *number = (int)(int64_t)word;
    return found;
}

static bool archive_lanes(dg_archive *archive, const dg_saved *saved, double *first)
{
    double own[sizeof(dg_vec4) / sizeof(dg_quad)];
    const size_t count = saved->size / sizeof(dg_quad);
    for (size_t i = 0; i < count; i++)
        own[i] = first[4 * i];
    const bool found = dg_archive_reals(archive, saved->name, own, count);
    for (size_t i = 0; i < count; i++)
        first[4 * i] = own[i];
    return found;
}

static bool archive_mask(dg_archive *archive, const char *name, int64_t *lane)
{
    bool flag = *lane;
    const bool found = dg_archive_flag(archive, name, &flag);
    *lane = -(int64_t)flag;
    return found;
}

static bool archive_structs(dg_archive *archive, const dg_saved *saved, unsigned char *at)
{
    dg_archive group = dg_enter_group(archive, saved->name);
    const size_t lanes = saved->are_batches ? 4 : 1, items = saved->count * lanes;
    bool whole = items > 1 || !dg_archive_struct(&group, saved->members, at);
    for (size_t i = 0; items > 1 && i < items; i++) {
        const size_t offset = i / lanes * (saved->size / saved->count) + i % lanes * sizeof(double);
        dg_archive item = dg_enter_numbered(&group, i);
        whole &= !dg_archive_struct(&item, saved->members, at + offset);
        dg_leave_group(&item);
    }
    dg_leave_group(&group);
    return whole;
}

static bool archive_member(dg_archive *archive, const dg_saved *saved, void *at)
{
    switch (saved->kind) {
    case DG_SAVED_REALS:
        return dg_archive_reals(archive, saved->name, at, saved->size / sizeof(double));
    case DG_SAVED_BOOL:
        return dg_archive_flag(archive, saved->name, at);
    case DG_SAVED_INT:
        return archive_int(archive, saved->name, at);
    case DG_SAVED_UINT64:
        return dg_archive_word(archive, saved->name, at);
    case DG_SAVED_LANES:
        return archive_lanes(archive, saved, at);
    case DG_SAVED_MASK:
        return archive_mask(archive, saved->name, at);
    default:
        return archive_structs(archive, saved, at);
    }
}

const dg_saved *dg_archive_struct(dg_archive *archive, const dg_saved *table, void *base)
{
    const dg_saved *lacking = NULL;
    for (const dg_saved *saved = table; saved && saved->name; saved++)
        if (!archive_member(archive, saved, (unsigned char *)base + saved->offset) && !lacking)
            lacking = saved;
    return lacking;
}
