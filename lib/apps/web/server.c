/* HTTP on loopback. CivetWeb's threads only check and carry bytes, since their
 * stacks are too small for a parser or for Lua; the main thread does the rest, between its steps.
 * The page only ever asks, so a browser that stalls or goes holds up nothing. */
#include <civetweb.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/random.h>

#include "apps/common/output.h"
#include "apps/common/signals.h"
#include "apps/web/assets.h"
#include "apps/web/request.h"
#include "apps/web/web.h"

#define MAX_MESSAGE (64LL << 10) /* bytes */
#define MAX_UPLOAD (256LL << 20)
#define TICK_MICROSECONDS 2000
#define API "/api/"
#define TOKEN_BYTES ((size_t)16)

static const char PAGE[] = WEB_PAGE_HEAD "<link rel=\"stylesheet\" href=\"page.css\">\n<body>\n"
                                         "<script src=\"page.js\"></script>\n";

/* One request, from its body to its answer. */
typedef struct exchange {
    web_handler *handler;
    const char *query;
    web_bytes body;
    GAsyncQueue *done; /* is given the exchange once it has been answered */
    char *answer;      /* NULL if the body was not a JSON object */
} exchange;

/* Of exchanges. It outlives main, as CivetWeb's threads do: stopping them takes seconds. */
static GAsyncQueue *waiting;

/* "/TOKEN", with which every path must begin. A cookie would not do, since a browser sends it to
 * every port of the host, and so to other users' servers. */
static char root[1 + 2 * TOKEN_BYTES + 1] = "/";

/* ---- On CivetWeb's threads ---- */

static int respond(struct mg_connection *connection, int status, const char *type, const char *body)
{
    const size_t length = strlen(body);
    if (status != 200) /* since its body may be unread */
        mg_disable_connection_keep_alive(connection);
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\nContent-Type: %s; charset=utf-8\r\nContent-Length: %zu\r\n%s"
              "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n"
              "Cross-Origin-Resource-Policy: same-origin\r\nReferrer-Policy: same-origin\r\n"
              "Content-Security-Policy: default-src 'self'; img-src data:; base-uri 'none'; "
              "form-action 'none'; frame-ancestors 'none'\r\n\r\n",
              status, mg_get_response_code_text(connection, status), type, length,
              status == 200 ? "" : "Connection: close\r\n");
    if (!g_str_equal(mg_get_request_info(connection)->request_method, "HEAD"))
        mg_write(connection, body, length);
    return status;
}

static int refuse(struct mg_connection *connection, int status, const char *why)
{
    return respond(connection, status, "text/plain", why);
}

/* Another site can have its name resolve to 127.0.0.1, but cannot have a browser send this Host.
 * Any port will do, so that it can be reached through a tunnel. */
static bool is_own_host(const char *host)
{
    if (!host || !(g_str_has_prefix(host, "127.0.0.1") || g_str_has_prefix(host, "localhost")))
        return false;
    const char *port = host + strlen("localhost");
    return !*port || (*port == ':' && port[1] && !port[1 + strspn(port + 1, "0123456789")]);
}

static bool is_own_origin(const char *origin, const char *host)
{
    return !origin ||
           (g_str_has_prefix(origin, "http://") && g_str_equal(origin + strlen("http://"), host));
}

/* Takes as long wherever the first difference is. */
static bool has_token(const char *uri)
{
    const size_t length = strlen(root);
    volatile int differences = 0;
    if (strlen(uri) < length)
        return false;
    for (size_t i = 0; i < length; i++)
        differences |= uri[i] ^ root[i];
    return !differences && uri[length] == '/';
}

static bool has_type(struct mg_connection *connection, const char *wanted)
{
    const char *type = mg_get_header(connection, "Content-Type");
    return type && g_str_has_prefix(type, wanted) && strchr("; ", type[strlen(wanted)]);
}

static int carry(struct mg_connection *connection, web_handler *handler, size_t size)
{
    const char *query = mg_get_request_info(connection)->query_string;
    g_autofree unsigned char *body = g_try_malloc(size + 1);
    size_t done = 0;
    if (!body)
        return refuse(connection, 500, "out of memory\n");
    for (int got; done < size && (got = mg_read(connection, body + done, size - done)) > 0;)
        done += (size_t)got;
    if (done < size)
        return refuse(connection, 400, "the message ended early\n");
    exchange x = {handler, query ? query : "", {body, size}, g_async_queue_new(), NULL};
    g_async_queue_push(waiting, &x);
    g_async_queue_pop(x.done);
    g_async_queue_unref(x.done);
    g_autofree char *answer = x.answer;
    return answer ? respond(connection, 200, "application/json", answer)
                  : refuse(connection, 400, "expected a JSON object\n");
}

static web_handler *find_handler(const char *name)
{
    static const struct {
        const char *name;
        web_handler *handler;
    } handlers[] = {{"poll", web_poll},
                    {"describe", web_get_scene},
                    {"values", web_get_values},
                    {"ground", web_get_ground},
                    {"tiles", web_get_tiles},
                    {"set", web_set},
                    {"pause", web_pause},
                    {"step", web_step},
                    {"reset", web_reset},
                    {"change-ground", web_change_ground},
                    {"save-scene", web_save_scene},
                    {"save-tuning", web_save_tuning},
                    {"terrains", web_list_terrains},
                    {"upload", web_upload_terrain}};
    for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++)
        if (g_str_equal(handlers[i].name, name))
            return handlers[i].handler;
    return NULL;
}

/* A form on another site can post neither of the two types without asking first. */
static int serve_api(struct mg_connection *connection, web_handler *handler)
{
    const struct mg_request_info *info = mg_get_request_info(connection);
    const bool is_upload = handler == web_upload_terrain;
    if (!g_str_equal(info->request_method, "POST"))
        return refuse(connection, 405, "expected POST\n");
    if (!has_type(connection, is_upload ? "application/octet-stream" : "application/json"))
        return refuse(connection, 415, "the Content-Type is wrong\n");
    if (info->content_length < 0)
        return refuse(connection, 411, "expected a Content-Length\n");
    if (info->content_length > (is_upload ? MAX_UPLOAD : MAX_MESSAGE))
        return refuse(connection, 413, "the message is too large\n");
    return carry(connection, handler, (size_t)info->content_length);
}

/* Answers everything, so that CivetWeb never looks for a file. */
static int serve_request(struct mg_connection *connection)
{
    const struct mg_request_info *info = mg_get_request_info(connection);
    const char *host = mg_get_header(connection, "Host");
    const char *uri = info->local_uri ? info->local_uri : "";
    if (!is_own_host(host) || !is_own_origin(mg_get_header(connection, "Origin"), host))
        return refuse(connection, 403, "only its own page, on this machine, may ask\n");
    if (!has_token(uri))
        return refuse(connection, 403,
                      "Open the whole address that drivegraph serve printed. Its token is new at "
                      "each start.\n");
    uri += strlen(root);
    web_handler *handler = g_str_has_prefix(uri, API) ? find_handler(uri + strlen(API)) : NULL;
    if (handler)
        return serve_api(connection, handler);
    if (!g_str_equal(info->request_method, "GET") && !g_str_equal(info->request_method, "HEAD"))
        return refuse(connection, 404, "there is no such request\n");
    if (g_str_equal(uri, "/"))
        return respond(connection, 200, "text/html", PAGE);
    if (g_str_equal(uri, "/page.js"))
        return respond(connection, 200, "text/javascript", (const char *)web_page_js);
    if (g_str_equal(uri, "/page.css"))
        return respond(connection, 200, "text/css", (const char *)web_page_css);
    return refuse(connection, 404, "there is no such page\n");
}

/* ---- On the main thread ---- */

/* An upload has its arguments in the query. */
static json_t *read_query(const char *query)
{
    char name[1024] = "", overwrite[8] = "", projection[16] = "";
    mg_get_var(query, strlen(query), "name", name, sizeof name);
    mg_get_var(query, strlen(query), "overwrite", overwrite, sizeof overwrite);
    mg_get_var(query, strlen(query), "projection", projection, sizeof projection);
    return json_pack("{ss sb sI}", "name", name, "overwrite", g_str_equal(overwrite, "true"),
                     "projection", (json_int_t)strtoll(projection, NULL, 10));
}

/* A request that is understood but refused is answered with {error: TEXT}. */
static char *answer(web_session *session, const exchange *x)
{
    g_autoptr(cli_pool) pool = cli_pool_new();
    g_autoptr(dg_errors) errors = cli_allocated(dg_errors_create());
    json_t *arguments = x->handler == web_upload_terrain
                            ? read_query(x->query)
                            : json_loadb((const char *)x->body.bytes, x->body.size, 0, NULL);
    if (!CLI_OWN(pool, arguments, json_decref) || !json_is_object(arguments))
        return NULL;
    json_t *result = x->handler(&(web_request){pool, session, errors, arguments, x->body});
    if (!result)
        result = json_pack("{so}", "error", cli_json_text(pool, dg_errors_text(errors)));
    return g_strdup(web_dump(pool, result));
}

/* Those that are waiting now; others wait until the clock has had its turn. */
static void answer_requests(web_session *session)
{
    for (int count = g_async_queue_length(waiting); count > 0; count--) {
        exchange *x = g_async_queue_pop(waiting);
        g_autoptr(GAsyncQueue) done = g_async_queue_ref(x->done);
        x->answer = answer(session, x);
        g_async_queue_push(done, x);
    }
}

static void keep_time(web_session *session)
{
    while (!cli_interrupted()) {
        web_session_tick(session);
        answer_requests(session);
        g_usleep(TICK_MICROSECONDS);
    }
}

static bool draw_token(void)
{
    unsigned char bytes[TOKEN_BYTES];
    if (getentropy(bytes, sizeof bytes) != 0)
        return false;
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(root + 1 + 2 * i, 3, "%02x", bytes[i]);
    return true;
}

static int listen_and_serve(web_session *session, const cli_call *call, int port)
{
    const char *options[] = {"listening_ports",
                             cli_format(call->pool, "127.0.0.1:%d", port),
                             "num_threads",
                             "16",
                             "enable_keep_alive",
                             "yes",
                             "tcp_nodelay",
                             "1",
                             "request_timeout_ms",
                             "5000",
                             NULL};
    struct mg_server_port bound = {0};
    if (!draw_token())
        return cli_complain(EXIT_FAILED, "cannot draw a random token: %s", strerror(errno));
    waiting = g_async_queue_new();
    mg_init_library(0);
    struct mg_context *http =
        mg_start(&(struct mg_callbacks){.begin_request = serve_request}, NULL, options);
    if (!http)
        return cli_complain(EXIT_FAILED,
                            "cannot listen on port %d, which may be in use; try --port 0", port);
    cli_defer_interrupts();
    mg_get_server_ports(http, 1, &bound);
    cli_print(stdout, "Serving %s at http://127.0.0.1:%d%s/\nCtrl-C stops it.\n", call->operand,
              bound.port, root);
    if (!cli_flush(stdout))
        return cli_cannot_write(NULL);
    keep_time(session);
    return EXIT_OK;
}

int web_serve(cli_call *call, int port)
{
    web_session session;
    web_session_open(&session, call);
    const int exit_status = listen_and_serve(&session, call, port);
    web_session_close(&session);
    return exit_status;
}
