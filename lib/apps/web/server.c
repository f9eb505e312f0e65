/* `drivegraph serve`: HTTP on loopback. CivetWeb's threads only check and carry bytes, since their
 * stacks are too small for a parser or for Lua; the main thread does the rest, between its steps.
 * The page only ever asks, so a browser that stalls or goes holds up nothing. */
#include <civetweb.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>

#include "apps/web/assets.h"
#include "apps/web/requests.h"
#include "apps/web/web.h"
#include "base/errors.h"

#define MAX_MESSAGE (64LL << 10) /* bytes */
#define MAX_UPLOAD (256LL << 20)
#define TICK_NANOSECONDS 2000000
#define API "/api/"
#define TOKEN_BYTES ((size_t)16)

static const char PAGE[] = WEB_PAGE_HEAD "<link rel=\"stylesheet\" href=\"page.css\">\n<body>\n"
                                         "<script src=\"page.js\"></script>\n";

/* One request, from its body to its answer. */
typedef struct exchange {
    struct exchange *next;
    web_handler *handler;
    const char *query;
    web_bytes body;
    dg_pool pool;
    web_session *session;
    int status; /* 0 until it has been answered */
    const char *answer;
} exchange;

/* It outlives main, as CivetWeb's threads do: stopping them takes seconds. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t answered;
    exchange *first; /* of those that wait */
} queue = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL};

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
    return type && dg_starts_with(type, wanted) && strchr("; ", type[strlen(wanted)]);
}

static void await_answer(exchange *x)
{
    pthread_mutex_lock(&queue.lock);
    exchange **end = &queue.first;
    while (*end)
        end = &(*end)->next;
    *end = x;
    while (!x->status)
        pthread_cond_wait(&queue.answered, &queue.lock);
    pthread_mutex_unlock(&queue.lock);
}

static int carry(struct mg_connection *connection, web_handler *handler, size_t size)
{
    const char *query = mg_get_request_info(connection)->query_string;
    unsigned char *body = malloc(size + 1);
    size_t done = 0;
    if (!body)
        return refuse(connection, 500, "out of memory\n");
    for (int got; done < size && (got = mg_read(connection, body + done, size - done)) > 0;)
        done += (size_t)got;
    exchange x = {.handler = handler, .query = query ? query : "", .body = {body, size}};
    if (done == size)
        await_answer(&x);
    const int status = !x.status         ? refuse(connection, 400, "the message ended early\n")
                       : x.status != 200 ? refuse(connection, x.status, x.answer)
                                         : respond(connection, 200, "application/json", x.answer);
    dg_pool_free(&x.pool);
    free(body);
    return status;
}

/* A form on another site can post neither of the two types without asking first. */
static int serve_api(struct mg_connection *connection, web_handler *handler)
{
    const struct mg_request_info *info = mg_get_request_info(connection);
    const bool is_upload = handler == web_upload_terrain;
    if (!dg_same(info->request_method, "POST"))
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
    web_handler *handler = dg_starts_with(uri, API) ? web_find_handler(uri + strlen(API)) : NULL;
    if (handler)
        return serve_api(connection, handler);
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

/* ---- On the main thread ---- */

/* An upload has its arguments in the query. */
static json_t *read_query(const char *query)
{
    char name[1024] = "", overwrite[8] = "", projection[16] = "";
    mg_get_var(query, strlen(query), "name", name, sizeof name);
    mg_get_var(query, strlen(query), "overwrite", overwrite, sizeof overwrite);
    mg_get_var(query, strlen(query), "projection", projection, sizeof projection);
    return json_pack("{ss sb sI}", "name", name, "overwrite", dg_same(overwrite, "true"),
                     "projection", (json_int_t)strtoll(projection, NULL, 10));
}

static void destroy_errors(void *errors)
{
    dg_errors_destroy(errors);
}

/* A request that is understood but refused is answered with {error: TEXT}. */
static void answer(void *argument)
{
    exchange *x = argument;
    const bool is_upload = x->handler == web_upload_terrain;
    web_request request = {dg_pool_child(&x->pool), x->session, .body = x->body};
    void **owned = dg_pool_adopt(request.pool, destroy_errors);
    *owned = request.errors = dg_errors_create();
    json_t *arguments = is_upload ? read_query(x->query)
                                  : json_loadb((const char *)x->body.bytes, x->body.size, 0, NULL);
    request.arguments = web_keep(request.pool, arguments ? arguments : json_null());
    if (json_is_object(arguments)) {
        json_t *result = x->handler(&request);
        if (!result)
            result =
                json_pack("{so}", "error", web_text(request.pool, dg_errors_text(request.errors)));
        x->answer = dg_copy(&x->pool, web_dump(request.pool, result));
    }
    dg_pool_free(request.pool);
}

/* Those that are waiting now; others wait until the clock has had its turn. */
static void answer_requests(web_session *session)
{
    pthread_mutex_lock(&queue.lock);
    exchange *next = queue.first;
    queue.first = NULL;
    pthread_mutex_unlock(&queue.lock);
    for (exchange *x; (x = next);) {
        next = x->next;
        x->session = session;
        const int status = !dg_pool_run(&x->pool, answer, x) ? 500 : x->answer ? 200 : 400;
        if (status != 200)
            x->answer = status == 400 ? "expected a JSON object\n" : "out of memory\n";
        pthread_mutex_lock(&queue.lock);
        x->status = status;
        pthread_cond_broadcast(&queue.answered);
        pthread_mutex_unlock(&queue.lock);
    }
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

static void keep_time(web_session *session)
{
    while (!cli_interrupted()) {
        ticking t = {.session = session};
        if (!dg_pool_run(&t.pool, tick, &t))
            dg_report(session->problem, DG_NOWHERE, "out of memory");
        dg_pool_free(&t.pool);
        answer_requests(session);
        nanosleep(&(struct timespec){.tv_nsec = TICK_NANOSECONDS}, NULL);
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
    if (!draw_token())
        return cli_complain(EXIT_FAILED, "cannot draw a random token: %s", strerror(errno));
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
    if (!dg_flush(stdout))
        return cli_cannot_write(NULL);
    keep_time(session);
    return EXIT_OK;
}

int web_serve(cli_call *call, int port)
{
    web_session session;
    int exit_status = web_session_open(&session, call);
    if (exit_status == EXIT_OK)
        exit_status = listen_and_serve(&session, call, port);
    web_session_close(&session);
    return exit_status;
}
