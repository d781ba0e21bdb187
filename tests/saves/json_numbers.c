/* Floats and doubles in JSON and in differences: exact, and the same in any locale and floating-point mode. */
#include "json_text.h"

#include <fenv.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#define REALS(values)                                                                              \
    "{'types': {'R': {'fields': [{'name': 'f', 'type': 'float'}, {'name': 'd', 'type': 'double'}," \
    " {'name': 'i', 'type': 'int'}]}}, 'entities': [{'components': {'R': {" values "}}}]}"

typedef struct Reals {
    double d;
    float f;
} Reals;

static const weft_type *define_reals(weft_world *w) {
    return DEFINE(w, "R", .fields = {{"d", .type = "double"}, {"f", .type = "float"}});
}

static void assert_read_as_by_strtod(weft_world *w, const weft_type *type, const char *number) {
    char text[4096];
    double wide = strtod(number, NULL);
    bool fits = fabs(wide) <= FLT_MAX;
    float narrow = fits ? (float)wide : 0;
    (void)snprintf(text, sizeof text, "{\"entities\": [{\"components\": {\"R\": {\"d\": %s, \"f\": %s}}}]}", number,
                   fits ? number : "0");
    assert_ok(weft_json_load_memory(w, text, strlen(text), NULL));
    const Reals *read = weft_get_raw(w, 1, type);
    assert_memory_equal(&read->d, &wide, sizeof wide);
    assert_memory_equal(&read->f, &narrow, sizeof narrow);
}

TEST(numbers_become_the_nearest_double) {
    static const char *const edges[] = {"-0.0",
                                        "1e23",
                                        "9007199254740993",
                                        "9007199254740995",
                                        "1e-400",
                                        "0e999999999999999999999",
                                        "1e-999999999999999999999",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324",
                                        "2.2250738585072011e-308",
                                        "1.7976931348623158e308",
                                        "7.006492321624085e-46",
                                        "7.1e-46",
                                        "1.17549435e-38",
                                        "7.038531e-26"};
    const weft_type *type = define_reals(w);
    for (size_t i = 0; i < COUNT_OF(edges); i++) assert_read_as_by_strtod(w, type, edges[i]);
    /* Only the last of a thousand digits says that this is above a tie. */
    assert_read_as_by_strtod(w, type, repeated("9007199254740993.", "0", 1000, "1"));
    assert_read_as_by_strtod(w, type, repeated("0.", "0", 1000, "15e1001"));
    assert_read_as_by_strtod(w, type, repeated("", "9", 1000, "e-1310"));
    weft_random random;
    weft_random_seed(&random, 1);
    for (int exponent = -345; exponent < 288; exponent++) {
        char number[64];
        (void)snprintf(number, sizeof number, "%llu.5e%d", (unsigned long long)weft_random_next(&random), exponent);
        assert_read_as_by_strtod(w, type, number);
    }
}

TEST(numbers_are_written_as_by_printf_with_few_digits) {
    const weft_type *type = define_reals(w);
    weft_random random;
    weft_random_seed(&random, 2);
    for (int exponent = -1074; exponent<970; exponent += exponent> - 80 && exponent < 10 ? 1 : 7) {
        Reals value = {.d = ldexp((double)(weft_random_next(&random) >> (exponent % 2 ? 11 : 50) | 1), exponent)};
        char number[32], wanted[64];
        for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
            (void)snprintf(number, sizeof number, "%.*g", digits, value.d);
            if (strtod(number, NULL) == value.d) break;
        }
        (void)snprintf(wanted, sizeof wanted, "\"R\": {\"d\": %s, ", number);
        weft_entity e = weft_spawn(w, weft_make_value(type, &value));
        if (!strstr(assert_round_trip(w, SAVE(w, .without_resources = true)).data, wanted)) fail_msg("%s", wanted);
        weft_despawn(w, e);
    }
}

static bool keep_message(const weft_difference *difference, void *ctx) {
    char *messages = ctx;
    (void)sprintf(strchr(messages, '\0'), "%s; ", difference->message);
    return true;
}

static void assert_numbers_hold(fixture *f) {
    static const unsigned char tiny[] = {0xC2, 0x16, 0x01, 0, 1, 0, 0, 0, 0, 0, 0, 0};
    static const unsigned char plain[] = {0x33, 0x33, 0x33, 0x3F, 0x9A, 0x99, 0x99, 0x99, 0x99, 0x99, 0xB9, 0x3F};
    weft_bytes a = save_of_text(f->w, REALS("'f': 1e-40, 'd': 5e-324"));
    weft_bytes b = save_of_text(f->w, REALS("'f': 0.7, 'd': 0.1, 'i': 0.3e1"));
    const weft_document *left = weft_document_decode(f->w, a.data, a.size),
                        *right = weft_document_decode(f->w, b.data, b.size);
    assert_memory_equal(left->tables->columns->values, tiny, sizeof tiny);
    assert_memory_equal(right->tables->columns->values, plain, sizeof plain);
    assert_non_null(strstr(assert_round_trip(f->w, a).data, "{\"f\": 9.99995e-41, \"d\": 4.94065645841247e-324,"));
    assert_non_null(strstr(assert_round_trip(f->w, b).data, "{\"f\": 0.7, \"d\": 0.1, \"i\": 3}"));
    char messages[512] = "";
    assert_ok(weft_document_diff(f->w, left, right, keep_message, messages));
    assert_string_equal(
        messages, "entity 1, R.f: 9.99995e-41 != 0.7; entity 1, R.d: 4.94066e-324 != 0.1; entity 1, R.i: 0 != 3; ");
    weft_document_destroy(left);
    weft_document_destroy(right);
    assert_refused(f, load_text(f->w, REALS("'i': 1e-310"), NULL), WEFT_ERROR_FORMAT, "weft_json_load_memory",
                   "has a fraction");
}

TEST(numbers_are_the_same_in_any_floating_point_mode) {
    static const int directions[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    fenv_t usual;
    assert_int_equal(fegetenv(&usual), 0);
    for (size_t i = 0; i < 2 * COUNT_OF(directions); i++) {
        assert_int_equal(fesetround(directions[i / 2]), 0);
#ifdef __SSE2__
        enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
        if (i % 2) _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
#endif
        assert_numbers_hold(f);
        assert_int_equal(fesetenv(&usual), 0);
    }
}

TEST(numbers_are_the_same_in_any_locale) {
    /* A decimal comma, and a decimal point of two bytes. */
    static const char *const locales[] = {"de_DE.UTF-8", "ps_AF.UTF-8"};
    for (size_t i = 0; i < COUNT_OF(locales); i++) {
        if (!setlocale(LC_NUMERIC, locales[i])) skip();
        assert_numbers_hold(f);
        assert_non_null(setlocale(LC_NUMERIC, "C"));
    }
}
