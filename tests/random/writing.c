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
