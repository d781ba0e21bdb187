/* Evaluating constant expressions. Numbers have no types here, so it gives up wherever C's would matter: past 31 bits,
 * and where a negative number, which may really be a large unsigned one, is divided, shifted or compared. */
#include "type/constant.h"

enum { MAX_CONSTANT_DEPTH = 64 };

typedef struct evaluation {
    wf_token at;
    uint32_t depth;
    bool failed;
} evaluation;

static int64_t fail_evaluation(evaluation *e) {
    e->failed = true;
    return 0;
}

static bool take_symbol(evaluation *e, const char *symbol) {
    if (e->failed || !wf_token_is(e->at, symbol)) return false;
    e->at = wf_token_after(e->at);
    return true;
}

static int digit_value(char c) {
    if (c >= '0' && c <= '9') return c - '0';
    if (c >= 'a' && c <= 'f') return c - 'a' + 10;
    return c >= 'A' && c <= 'F' ? c - 'A' + 10 : INT32_MAX;
}

static int64_t evaluate_number(evaluation *e) {
    const char *at = e->at.start, *end = at + e->at.length;
    if (digit_value(*at) > 9) return fail_evaluation(e);
    int base = *at == '0' ? 8 : 10;
    if (base == 8 && e->at.length > 2 && strchr("xXbB", at[1])) {
        base = strchr("xX", at[1]) ? 16 : 2;
        at += 2;
    }
    while (strchr("uUlLzZ", end[-1])) end--;
    int64_t value = 0;
    for (; at < end; at++) {
        if (*at == '\'') continue;
        value = value * base + digit_value(*at);
        if (digit_value(*at) >= base || value > INT32_MAX) return fail_evaluation(e);
    }
    e->at = wf_token_after(e->at);
    return value;
}

static int64_t evaluate_choice(evaluation *e);

static int64_t evaluate_operand(evaluation *e) {
    if (e->failed || e->depth >= MAX_CONSTANT_DEPTH) return fail_evaluation(e);
    e->depth++;
    int64_t value;
    if (take_symbol(e, "+")) {
        value = evaluate_operand(e);
    } else if (take_symbol(e, "-")) {
        value = -evaluate_operand(e);
    } else if (take_symbol(e, "~")) {
        value = -evaluate_operand(e) - 1;
    } else if (take_symbol(e, "!")) {
        value = !evaluate_operand(e);
    } else if (take_symbol(e, "(")) {
        value = evaluate_choice(e);
        if (!take_symbol(e, ")")) fail_evaluation(e);
    } else {
        value = evaluate_number(e);
    }
    e->depth--;
    return value;
}

static int64_t apply_operator(evaluation *e, wf_token op, int64_t a, int64_t b) {
    if (wf_token_is(op, "+")) return a + b;
    if (wf_token_is(op, "-")) return a - b;
    if (wf_token_is(op, "*")) return a * b;
    if (wf_token_is(op, "&")) return a & b;
    if (wf_token_is(op, "|")) return a | b;
    if (wf_token_is(op, "^")) return a ^ b;
    if (wf_token_is(op, "&&")) return a && b;
    if (wf_token_is(op, "||")) return a || b;
    if (a < 0 || b < 0) return fail_evaluation(e);
    if (wf_token_is(op, "/")) return b ? a / b : fail_evaluation(e);
    if (wf_token_is(op, "%")) return b ? a % b : fail_evaluation(e);
    if (wf_token_is(op, "<<")) return b < 32 ? a << b : fail_evaluation(e);
    if (wf_token_is(op, ">>")) return b < 32 ? a >> b : fail_evaluation(e);
    return wf_token_among(op, a < b ? "< <= !=" : a > b ? "> >= !=" : "<= >= ==");
}

/* Higher binds more tightly. 0 for what is no operator. */
static size_t precedence_of(wf_token op) {
    static const char *const levels[] = {"||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    for (size_t i = 0; i < WF_COUNT(levels); i++)
        if (wf_token_among(op, levels[i])) return i + 1;
    return 0;
}

static int64_t evaluate_above(evaluation *e, size_t precedence) {
    int64_t value = evaluate_operand(e);
    while (!e->failed && precedence_of(e->at) > precedence) {
        wf_token op = e->at;
        e->at = wf_token_after(op);
        value = apply_operator(e, op, value, evaluate_above(e, precedence_of(op)));
        if (value > INT32_MAX || value < -INT32_MAX) return fail_evaluation(e);
    }
    return value;
}

static int64_t evaluate_choice(evaluation *e) {
    int64_t condition = evaluate_above(e, 0);
    if (!take_symbol(e, "?")) return condition;
    e->depth++;
    int64_t if_true = evaluate_choice(e);
    int64_t if_false = take_symbol(e, ":") ? evaluate_choice(e) : fail_evaluation(e);
    e->depth--;
    return condition ? if_true : if_false;
}

uint32_t wf_constant_in(wf_token bracket) {
    evaluation e = {.at = wf_token_after(bracket)};
    int64_t value = evaluate_choice(&e);
    bool is_whole = !e.failed && e.at.start == wf_token_closing(bracket).start;
    return is_whole && value > 0 && value <= INT32_MAX ? (uint32_t)value : 0;
}
