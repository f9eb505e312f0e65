/* Recursive descent. Whatever an operand can hold is folded into it, so that a whole term such as
 * 4 * exp(-((x - 60)^2 + y^2) / 260) and the sum before it are one operation. */
#include "base/number.h"
#include "base/text.h"
#include "physics/ground/expression.h"

#define MAX_DEPTH 64
#define MAX_WHOLE_POWER 64

typedef struct parser {
    dg_pool *pool;
    dg_expression *expression;
    const char *text;
    int depth;
    bool failed;
} parser;

static dg_operand constant(double value)
{
    return (dg_operand){.constant = value};
}

static bool is_linear(dg_operand a)
{
    return !a.result && a.square[0] == 0 && a.square[1] == 0;
}

static bool is_constant(dg_operand a)
{
    return is_linear(a) && a.linear[0] == 0 && a.linear[1] == 0;
}

static dg_operand scaled(dg_operand a, double factor)
{
    a.constant *= factor;
    a.scale *= factor;
    for (int k = 0; k < 2; k++) {
        a.linear[k] *= factor;
        a.square[k] *= factor;
    }
    return a;
}

static dg_operand emit(parser *p, dg_operator kind, dg_operand a, dg_operand b)
{
    dg_operation op = {kind, a, b, .weight = 1};
    if (is_constant(a) && is_constant(b) && kind != DG_COPY)
        return constant(dg_expression_at(&(dg_expression){&op, 1, 1}, 0, 0));
    *DG_PUSH(p->pool, *p->expression) = op;
    p->failed |= p->expression->count > DG_MAX_OPERATIONS;
    return (dg_operand){.scale = 1, .result = (int)p->expression->count};
}

static dg_operand call(parser *p, dg_operator kind, dg_operand a)
{
    return emit(p, kind, a, constant(0));
}

/* Nothing else may use b's result, which is the later and is made to carry a's. */
static dg_operand sum(parser *p, dg_operand a, dg_operand b)
{
    if (a.square[0] * b.square[0] != 0 || a.square[1] * b.square[1] != 0 ||
        (a.result && b.result && p->expression->items[b.result - 1].carried))
        b = call(p, DG_COPY, b);
    if (a.result && b.result) {
        DG_ASSERT(a.result < b.result);
        dg_operation *last = &p->expression->items[b.result - 1];
        *last =
            (dg_operation){last->kind, last->a, last->b, last->weight * b.scale, a.scale, a.result};
        b.scale = 1;
    }
    a.constant += b.constant;
    a.scale = b.result ? b.scale : a.scale;
    a.result = b.result ? b.result : a.result;
    for (int k = 0; k < 2; k++) {
        a.linear[k] += b.linear[k];
        a.center[k] = b.square[k] != 0 ? b.center[k] : a.center[k];
        a.square[k] += b.square[k];
    }
    return a;
}

static dg_operand product(parser *p, dg_operand a, dg_operand b)
{
    return is_constant(a)   ? scaled(b, a.constant)
           : is_constant(b) ? scaled(a, b.constant)
                            : emit(p, DG_PRODUCT, a, b);
}

/* A square stays about its own centre, so that map coordinates lose nothing. */
static dg_operand square(parser *p, dg_operand a)
{
    const int k = a.linear[1] != 0;
    if (!is_linear(a) || a.linear[k] == 0 || a.linear[1 - k] != 0)
        return product(p, a, a);
    dg_operand result = {0};
    result.square[k] = a.linear[k] * a.linear[k];
    result.center[k] = -a.constant / a.linear[k];
    return result;
}

static dg_operand power(parser *p, dg_operand a, dg_operand b)
{
    const double n = b.constant;
    if (is_constant(a) && is_constant(b))
        return constant(pow(a.constant, n));
    if (!is_constant(b) || n != floor(n) || n == 0 || fabs(n) > MAX_WHOLE_POWER)
        return call(p, DG_EXP, product(p, b, call(p, DG_LOG, a)));
    if (n < 0)
        return call(p, DG_RECIPROCAL, power(p, a, constant(-n)));
    if (n == 1)
        return a;
    const dg_operand even = square(p, power(p, a, constant(floor(n / 2))));
    return fmod(n, 2) == 0 ? even : product(p, even, a);
}

static bool accept(parser *p, const char *token)
{
    p->text = dg_skip_space(p->text);
    p->failed |= dg_starts_with(p->text, "--"); /* a comment */
    const bool found = !p->failed && dg_starts_with(p->text, token);
    p->text += found ? strlen(token) : 0;
    return found;
}

static dg_operand parse_sum(parser *p);

static dg_operand parse_up_to(parser *p, const char *end)
{
    const dg_operand a = parse_sum(p);
    p->failed |= !accept(p, end);
    return a;
}

static dg_operand cosine(parser *p, dg_operand a)
{
    return call(p, DG_SIN, sum(p, a, constant(DG_PI / 2)));
}

static dg_operand parse_call(parser *p)
{
    static const char *const plain[] = {
        [DG_COPY] = "(",   [DG_EXP] = "exp(",   [DG_LOG] = "log(",
        [DG_SIN] = "sin(", [DG_ATAN] = "atan(", [DG_SQRT] = "sqrt("};
    for (dg_operator kind = 0; kind < DG_COUNT(plain); kind++)
        if (accept(p, plain[kind]))
            return kind == DG_COPY ? parse_up_to(p, ")") : call(p, kind, parse_up_to(p, ")"));
    if (accept(p, "cos("))
        return cosine(p, parse_up_to(p, ")"));
    if (accept(p, "tan(")) {
        const dg_operand a = parse_up_to(p, ")"), sine = call(p, DG_SIN, a);
        return product(p, sine, call(p, DG_RECIPROCAL, cosine(p, a)));
    }
    if (accept(p, "abs(")) {
        const dg_operand a = parse_up_to(p, ")");
        return emit(p, DG_MAXIMUM, a, scaled(a, -1));
    }
    const double sign = accept(p, "max(") ? 1 : -1;
    p->failed |= sign < 0 && !accept(p, "min(");
    const dg_operand a = scaled(parse_up_to(p, ","), sign);
    return scaled(emit(p, DG_MAXIMUM, a, scaled(parse_up_to(p, ")"), sign)), sign);
}

static dg_operand parse_atom(parser *p)
{
    if (accept(p, "x"))
        return (dg_operand){.linear = {1, 0}};
    if (accept(p, "y"))
        return (dg_operand){.linear = {0, 1}};
    double value;
    const char *end = dg_scan_number(p->text, &value);
    p->text = end ? end : p->text;
    if (end)
        return constant(value);
    accept(p, "math.");
    return accept(p, "pi") ? constant(DG_PI) : parse_call(p);
}

/* A power binds more tightly than a minus sign before it, and to the right. */
static dg_operand parse_factor(parser *p)
{
    p->failed |= p->depth == MAX_DEPTH;
    if (p->failed)
        return constant(0);
    p->depth++;
    dg_operand a = accept(p, "-") ? scaled(parse_factor(p), -1) : parse_atom(p);
    if (accept(p, "^"))
        a = power(p, a, parse_factor(p));
    p->depth--;
    return a;
}

static dg_operand parse_term(parser *p)
{
    dg_operand a = parse_factor(p);
    for (bool divides; (divides = accept(p, "/")) || accept(p, "*");) {
        const dg_operand b = parse_factor(p);
        a = product(p, a, divides ? call(p, DG_RECIPROCAL, b) : b);
    }
    return a;
}

static dg_operand parse_sum(parser *p)
{
    dg_operand a = parse_term(p);
    for (bool subtracts; (subtracts = accept(p, "-")) || accept(p, "+");)
        a = sum(p, a, scaled(parse_term(p), subtracts ? -1 : 1));
    return a;
}

dg_expression *dg_expression_parse(dg_pool *pool, const char *text)
{
    parser p = {pool, DG_NEW(pool, dg_expression, 1), text, 0, false};
    dg_operand all = parse_sum(&p);
    const int result = all.result;
    all.result = 0;
    if (result && is_constant(all) && all.constant == 0) {
        p.expression->items[result - 1].weight *= all.scale;
        p.expression->items[result - 1].carry *= all.scale;
    } else {
        all.result = result;
        call(&p, DG_COPY, all);
    }
    return p.failed || *dg_skip_space(p.text) ? NULL : p.expression;
}
