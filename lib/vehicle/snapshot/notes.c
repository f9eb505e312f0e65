/* What a restore by name says that it did, and what it refuses to do. */
#include "vehicle/snapshot/restoring.h"

static const char *const HEADINGS[DG_TOPICS] = {
    [DG_REWRITTEN] = "edited since the snapshot, and restored by variable",
    [DG_AFRESH] = "not in the snapshot, and started afresh",
    [DG_EDITED] = "edited since the snapshot, and acting from now on",
    [DG_OVERRULED] = "edited since the snapshot, but kept as the saved run had set them",
    [DG_UNSURE] = "kept as saved, since a snapshot of release 1.0 does not tell edits from state",
    [DG_LEFT_OUT] = "no longer there, and left out",
};

typedef struct name {
    char text[256];
} name;

static name join(dg_cursor path, dg_cursor member)
{
    name joined = {""};
    dg_write(&(dg_writer){joined.text, sizeof joined.text, 0}, "%.*s%s%.*s", DG_SPELT(path),
             member.left ? "." : "", DG_SPELT(member));
    return joined;
}

static bool is_listed(const dg_listing *listing, const char *item)
{
    const size_t length = strlen(item);
    for (const char *at = listing->text; length && (at = strstr(at, item)); at++)
        if ((at == listing->text || at[-1] == ' ') && (at[length] == ',' || !at[length]))
            return true;
    return false;
}

void dg_list(dg_restoring *r, dg_topic topic, dg_cursor path, dg_cursor member)
{
    dg_listing *listing = &r->listings[topic];
    const name item = join(path, member);
    if (is_listed(listing, item.text))
        return;
    dg_writer writer = {listing->text, sizeof listing->text, listing->length};
    if (listing->length + strlen(item.text) + sizeof ", " > sizeof listing->text)
        listing->is_cut = true;
    else
        dg_write(&writer, "%s%s", listing->length ? ", " : "", item.text);
    listing->length = writer.length;
}

void dg_list_gain(dg_restoring *r, const dg_part *part, const char *member)
{
    name type = {""};
    dg_write(&(dg_writer){type.text, sizeof type.text, 0}, "<%s>", part->group.info.type);
    dg_list(r, DG_AFRESH, part->type ? dg_spelling(type.text) : dg_path_of(part),
            dg_spelling(member));
}

static bool is_dropped(const dg_model *model, const char *path)
{
    DG_EACH (const char *, drop, model->drops)
        if (dg_starts_with(path, *drop) && (!path[strlen(*drop)] || path[strlen(*drop)] == '.'))
            return true;
    return false;
}

void dg_lose(dg_restoring *r, dg_cursor path, dg_cursor member, const char *reason)
{
    const name lost = join(path, member);
    if (is_dropped(r->spare->model, lost.text))
        dg_list(r, DG_LEFT_OUT, path, member);
    else
        dg_report(r->errors, DG_NOWHERE,
                  "the saved state of %s would be lost: %s. To do without it, give the <graph> "
                  "drops=\"%s\"",
                  lost.text, reason, lost.text);
}

bool dg_has_notes(const dg_restoring *r)
{
    for (int topic = 0; topic < DG_TOPICS; topic++)
        if (r->listings[topic].length)
            return true;
    return r->rewired;
}

void dg_write_notes(const dg_restoring *r, dg_errors *notes)
{
    if (r->rewired)
        dg_report(notes, DG_NOWHERE,
                  "the connections differ from the snapshot's, and act as they are now");
    for (int topic = 0; topic < DG_TOPICS; topic++) {
        const dg_listing *listing = &r->listings[topic];
        if (listing->length)
            dg_report(notes, DG_NOWHERE, "%s: %s%s", HEADINGS[topic], listing->text,
                      listing->is_cut ? ", and more" : "");
    }
}
