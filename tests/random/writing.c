/* The text of a graph. */
#include "trial.h"

name begin(trial *t, const char *type)
{
    name made;
    dg_write(&(dg_writer){made.text, sizeof made.text, 0}, "%s%d", type, t->names++);
    dg_write(&t->graph, "  <%s name='%s'", type, made.text);
    return made;
}

void number(trial *t, const char *field, double value)
{
    dg_write(&t->graph, " %s='%.5g'", field, value);
}

void perhaps(trial *t, const char *field, double low, double high)
{
    if (chance(t, 0.5))
        number(t, field, uniform(t, low, high));
}

void loss(trial *t, const char *field, double low, double high)
{
    if (!t->lossless)
        perhaps(t, field, low, high);
}

void vector(trial *t, const char *field, dg_vec value)
{
    dg_write(&t->graph, " %s='%.5g %.5g %.5g'", field, value.x, value.y, value.z);
}

int choice(trial *t, const char *field, const char *words)
{
    int count = 1;
    for (const char *c = words; *c; c++)
        count += *c == ' ';
    const int picked = pick(t, count);
    for (int i = 0; i < picked; i++)
        words += strcspn(words, " ") + 1;
    dg_write(&t->graph, " %s='%.*s'", field, (int)strcspn(words, " "), words);
    return picked;
}

void end(trial *t)
{
    dg_write(&t->graph, "/>\n");
}

name port(name part, const char *field)
{
    dg_write(&(dg_writer){part.text, sizeof part.text, strlen(part.text)}, ".%s", field);
    return part;
}

void join(trial *t, name from, name to)
{
    dg_write(&t->graph, "  <connections name='c%d'><connect from='%s' to='%s'/></connections>\n",
             t->names++, from.text, to.text);
}

bool read_file(void *user, const char *path, const void **bytes, size_t *size)
{
    static char corners[] = "v 1 0 0\nv -1 .3 0\nv 0 1 .2\nv 0 -1 0\nv .2 0 1\nv 0 0 -1\n";
    const dg_writer hull = {corners, sizeof corners, sizeof corners - 1};
    const trial *t = user;
    const bool is_terrain = strstr(path, "terrain.") && !dg_has_extension(path, ".prj");
    const dg_writer *file = strstr(path, "random.xml") ? &t->graph
                            : strstr(path, "hull.obj") ? &hull
                            : is_terrain               ? &t->terrain
                                                       : NULL;
    if (file) {
        *bytes = file->text;
        *size = file->length;
    }
    return file != NULL;
}
