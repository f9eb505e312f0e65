/* `drivegraph serve`: HTTP on loopback, with CivetWeb's threads answering the page while the main
 * one keeps time. The page only ever asks, so a browser that stalls or goes holds up nothing. */
#include <civetweb.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>

#include "base/errors.h"
#include "web/assets.h"
#include "web/requests.h"
#include "web/web.h"

#define MAX_MESSAGE (64LL << 10) /* bytes */
#define MAX_UPLOAD (256LL << 20)
#define TICK_NANOSECONDS 2000000
#define API "/api/"

static const char PAGE[] = WEB_PAGE_HEAD "<link rel=\"stylesheet\" href=\"page.css\">\n<body>\n"
                                         "<script src=\"page.js\"></script>\n";

static volatile sig_atomic_t interrupted;

typedef struct server {
    pthread_mutex_t lock; /* of the session */
    web_session session;
} server;

/* One request, from its head to its answer. */
typedef struct exchange {
    server *server;
    struct mg_connection *connection;
    const struct mg_request_info *info;
    dg_pool pool;
    web_request request;
    web_handler *handler;
    const char *answer;
    bool holds_lock;
} exchange;

static int respond(struct mg_connection *connection, int status, const char *type, const char *body)
{
    const size_t length = strlen(body);
    if (status != 200) /* since its body may be unread */
        mg_disable_connection_keep_alive(connection);
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\nContent-Type: %s; charset=utf-8\r\nContent-Length: %zu\r\n%s"
              "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n"
              "Cross-Origin-Resource-Policy: same-origin\r\n"
              "Content-Security-Policy: default-src 'self'; img-src data:; base-uri 'none'; "
              "form-action 'none'; frame-ancestors 'none'\r\n\r\n",
              status, mg_get_response_code_text(connection, status), type, length,
              status == 200 ? "" : "Connection: close\r\n");
    if (!dg_same(mg_get_request_info(connection)->request_method, "HEAD"))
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
    if (!host || !(dg_starts_with(host, "127.0.0.1") || dg_starts_with(host, "localhost")))
        return false;
    const char *port = host + strlen("localhost");
    return !*port || (*port == ':' && port[1] && !port[1 + strspn(port + 1, "0123456789")]);
}

static bool is_own_origin(const char *origin, const char *host)
{
    return !origin ||
           (dg_starts_with(origin, "http://") && dg_same(origin + strlen("http://"), host));
}

static bool has_type(struct mg_connection *connection, const char *wanted)
{
    const char *type = mg_get_header(connection, "Content-Type");
    return type && dg_starts_with(type, wanted) && strchr("; ", type[strlen(wanted)]);
}

/* An upload has its arguments in the query. */
static json_t *read_query(const struct mg_request_info *info)
{
    const char *query = info->query_string ? info->query_string : "";
    char name[1024] = "", overwrite[8] = "";
    mg_get_var(query, strlen(query), "name", name, sizeof name);
    mg_get_var(query, strlen(query), "overwrite", overwrite, sizeof overwrite);
    return json_pack("{ss sb}", "name", name, "overwrite", dg_same(overwrite, "true"));
}

/* False if the body ends early, or is not a JSON object where it should be. */
static bool read_body(exchange *x)
{
    const size_t size = (size_t)x->info->content_length;
    unsigned char *body = DG_NEW(&x->pool, unsigned char, size + 1);
    size_t done = 0;
    for (int got; done < size && (got = mg_read(x->connection, body + done, size - done)) > 0;)
        done += (size_t)got;
    const bool is_upload = x->handler == web_upload_terrain;
    json_t *arguments = is_upload ? read_query(x->info) : json_loadb((char *)body, done, 0, NULL);
    x->request.arguments = arguments ? web_keep(&x->pool, arguments) : NULL;
    x->request.upload = (web_bytes){body, is_upload ? size : 0};
    return done == size && json_is_object(arguments);
}

/* A request that is understood but refused is answered with {error: TEXT}. */
static void answer(void *argument)
{
    exchange *x = argument;
    if (!read_body(x))
        return;
    x->holds_lock = pthread_mutex_lock(&x->server->lock) == 0;
    json_t *result = x->handler(&x->request);
    x->holds_lock = pthread_mutex_unlock(&x->server->lock) != 0;
    if (!result)
        result = json_pack("{so}", "error", web_text(&x->pool, dg_errors_text(x->request.errors)));
    x->answer = web_dump(&x->pool, result);
}

/* A form on another site can post neither of the two types without asking first. */
static int serve_api(server *s, struct mg_connection *connection, web_handler *handler)
{
    exchange x = {s, connection, mg_get_request_info(connection), .handler = handler};
    const bool is_upload = handler == web_upload_terrain;
    if (!dg_same(x.info->request_method, "POST"))
        return refuse(connection, 405, "expected POST\n");
    if (!has_type(connection, is_upload ? "application/octet-stream" : "application/json"))
        return refuse(connection, 415, "the Content-Type is wrong\n");
    if (x.info->content_length < 0)
        return refuse(connection, 411, "expected a Content-Length\n");
    if (x.info->content_length > (is_upload ? MAX_UPLOAD : MAX_MESSAGE))
        return refuse(connection, 413, "the message is too large\n");

    x.request = (web_request){&x.pool, &s->session, .errors = dg_errors_create()};
    const bool ran = x.request.errors && dg_pool_run(&x.pool, answer, &x);
    if (x.holds_lock)
        pthread_mutex_unlock(&s->lock);
    const int status = !ran       ? refuse(connection, 500, "out of memory\n")
                       : x.answer ? respond(connection, 200, "application/json", x.answer)
                                  : refuse(connection, 400, "expected a JSON object\n");
    dg_errors_destroy(x.request.errors);
    dg_pool_free(&x.pool);
    return status;
}

/* Answers everything, so that CivetWeb never looks for a file. */
static int serve_request(struct mg_connection *connection)
{
    const struct mg_request_info *info = mg_get_request_info(connection);
    const char *host = mg_get_header(connection, "Host");
    const char *uri = info->local_uri ? info->local_uri : "";
    if (!is_own_host(host) || !is_own_origin(mg_get_header(connection, "Origin"), host))
        return refuse(connection, 403, "only its own page, on this machine, may ask\n");
    web_handler *handler = dg_starts_with(uri, API) ? web_find_handler(uri + strlen(API)) : NULL;
    if (handler)
        return serve_api(info->user_data, connection, handler);
    if (!dg_same(info->request_method, "GET") && !dg_same(info->request_method, "HEAD"))
        return refuse(connection, 404, "there is no such request\n");
    if (dg_same(uri, "/"))
        return respond(connection, 200, "text/html", PAGE);
    if (dg_same(uri, "/page.js"))
        return respond(connection, 200, "text/javascript", (const char *)web_page_js);
    if (dg_same(uri, "/page.css"))
        return respond(connection, 200, "text/css", (const char *)web_page_css);
    return refuse(connection, 404, "there is no such page\n");
}

typedef struct ticking {
    web_session *session;
    dg_pool pool;
} ticking;

static void tick(void *argument)
{
    ticking *t = argument;
    web_session_tick(t->session, &t->pool);
}

static void interrupt(int signal_number)
{
    interrupted = 1;
    signal(signal_number, SIG_DFL);
}

static void keep_time(server *s)
{
    while (!interrupted) {
        ticking t = {.session = &s->session};
        pthread_mutex_lock(&s->lock);
        if (!dg_pool_run(&t.pool, tick, &t))
            dg_report(s->session.problem, DG_NOWHERE, "out of memory");
        dg_pool_free(&t.pool);
        pthread_mutex_unlock(&s->lock);
        nanosleep(&(struct timespec){.tv_nsec = TICK_NANOSECONDS}, NULL);
    }
}

static int listen_and_serve(server *s, const cli_call *call, int port)
{
    const char *options[] = {"listening_ports",
                             dg_format(call->pool, "127.0.0.1:%d", port),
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
    struct mg_context *http =
        mg_start(&(struct mg_callbacks){.begin_request = serve_request}, s, options);
    if (!http)
        return cli_complain(EXIT_FAILED,
                            "cannot listen on port %d, which may be in use; try --port 0", port);
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    mg_get_server_ports(http, 1, &bound);
    printf("Serving %s at http://127.0.0.1:%d/\nCtrl-C stops it.\n", call->operand, bound.port);
    fflush(stdout);
    keep_time(s);
    mg_stop(http);
    return EXIT_OK;
}

int web_serve(cli_call *call, int port)
{
    server s = {.lock = PTHREAD_MUTEX_INITIALIZER};
    int exit_status = web_session_open(&s.session, call);
    if (exit_status == EXIT_OK) {
        mg_init_library(0);
        exit_status = listen_and_serve(&s, call, port);
        mg_exit_library();
    }
    web_session_close(&s.session);
    return exit_status;
}
