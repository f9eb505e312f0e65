/* A tool of the build: manual man|bash [SHIPPED_FILE]... <TEMPLATE
 * It copies the template, with its tables in place of the line that has @TABLES@. They are
 * the commands' own tables, so the man page and the completion cannot drift. */
#include <stdlib.h>
#include <string.h>

#include "apps/common/messages.h"
#include "apps/common/output.h"
#include "apps/install/completion.h"
#include "apps/install/man.h"

static void print_line(const char *line)
{
    static const char mark[] = "@VERSION@";
    const char *at = strstr(line, mark);
    if (at)
        printf("%.*s%s%s", (int)(at - line), line, dg_version(), at + strlen(mark));
    else
        fputs(line, stdout);
}

int main(int count, char **words)
{
    dg_context *context = NULL;
    char *line = NULL;
    size_t capacity = 0;
    if (count < 2 || dg_context_create(NULL, &context, NULL) != DG_OK)
        return EXIT_FAILED;
    while (getline(&line, &capacity, stdin) > 0)
        if (!strstr(line, "@TABLES@"))
            print_line(line);
        else if (g_str_equal(words[1], "man"))
            print_man_commands();
        else
            print_completion_tables(context, words + 2);
    free(line);
    dg_context_destroy(context);
    return cli_flush(stdout) ? EXIT_OK : cli_cannot_write(NULL);
}
