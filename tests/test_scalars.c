/* weft_scalar_convert. */
#include "support/support.h"

#define S(name) WEFT_SCALAR_##name

static const uint64_t float_minus_two = 0xC0000000, float_half = 0x3F000000;
static const uint64_t double_minus_two = 0xC000000000000000, double_nan = 0xFFF8000000000123;

TEST(value_that_fits_is_converted) {
    const struct {
        weft_scalar from, to;
        uint64_t bits, wanted;
    } cases[] = {
        {S(INT8), S(INT32), 0xFE, 0xFFFFFFFE},
        {S(INT64), S(INT8), UINT64_MAX - 127, 0x80},
        {S(UINT8), S(INT16), 0xFE, 0xFE},
        {S(INT16), S(INT16), UINT64_MAX, 0xFFFF}, /* bits beyond the scalar's own are ignored */
        {S(INT8), S(FLOAT), 0xFE, float_minus_two},
        {S(FLOAT), S(DOUBLE), float_minus_two, double_minus_two},
        {S(DOUBLE), S(INT16), double_minus_two, 0xFFFE},
        {S(DOUBLE), S(FLOAT), double_nan, 0x7FC00000},
        {S(BOOL), S(BOOL), 2, 1},
        {S(BOOL), S(UINT32), 2, 1},
        {S(UINT64), S(BOOL), 1, 1},
        {S(CHAR), S(INT8), 0xFE, 0xFE},
        {S(ENTITY), S(UINT64), 77, 77},
        {S(UINT64), S(ENTITY), 77, 77},
        {S(ENTITY), S(ENTITY), 77, 77},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint64_t bits = cases[i].bits;
        assert_true(weft_scalar_convert(cases[i].from, cases[i].to, &bits));
        assert_int_equal(bits, cases[i].wanted);
    }
}

TEST(value_that_does_not_fit_is_refused) {
    assert_false(weft_scalar_convert(S(INT16), S(INT8), &(uint64_t){128}));
    assert_false(weft_scalar_convert(S(INT8), S(UINT64), &(uint64_t){0xFF}));
    assert_false(weft_scalar_convert(S(INT32), S(BOOL), &(uint64_t){2}));
    assert_false(weft_scalar_convert(S(FLOAT), S(INT32), &(uint64_t){float_half}));
    assert_false(weft_scalar_convert(S(DOUBLE), S(INT64), &(uint64_t){double_nan}));
    assert_false(weft_scalar_convert(S(DOUBLE), S(FLOAT), &(uint64_t){0x7FE0000000000000}));
}

static bool is_plain_number(int scalar) { return scalar >= 0 && scalar <= S(DOUBLE); }
static bool holds_an_id(int scalar) { return scalar == S(ENTITY) || scalar == S(UINT64); }

TEST(zero_converts_between_numbers_or_ids_and_nothing_else) {
    for (int from = -1; from <= S(POINTER) + 1; from++)
        for (int to = -1; to <= S(POINTER) + 1; to++) {
            uint64_t bits = 0;
            assert_int_equal(weft_scalar_convert((weft_scalar)from, (weft_scalar)to, &bits),
                             (is_plain_number(from) && is_plain_number(to)) || (holds_an_id(from) && holds_an_id(to)));
            assert_int_equal(bits, 0);
        }
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
