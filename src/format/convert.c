/* Numbers of one field type as those of another. */
#include "format/convert.h"

#include <float.h>

/* Halfway from the largest float to the next power of two: from here on a double rounds to infinity. */
#define FLOAT_ROUNDS_TO_INFINITY 0x1.ffffffp127
/* Processors differ in what a conversion makes of a NaN's bits. */
#define PLAIN_FLOAT_NAN 0x7FC00000u
#define PLAIN_DOUBLE_NAN 0x7FF8000000000000u

typedef struct whole_number {
    uint64_t magnitude;
    bool negative;
} whole_number;

static bool is_real_scalar(weft_scalar scalar) { return scalar == WEFT_SCALAR_FLOAT || scalar == WEFT_SCALAR_DOUBLE; }

static bool is_signed_scalar(weft_scalar scalar) {
    return scalar == WEFT_SCALAR_INT8 || scalar == WEFT_SCALAR_INT16 || scalar == WEFT_SCALAR_INT32 ||
           scalar == WEFT_SCALAR_INT64;
}

/* MinGW's isnan sets off -Wconversion. */
static bool is_nan(double real) { return real != real; }

static uint64_t all_bits_of(weft_scalar scalar) { return UINT64_MAX >> (64 - 8 * weft_scalar_packed_size(scalar)); }

static double real_of_bits(weft_scalar scalar, uint64_t bits) {
    uint32_t low = (uint32_t)bits;
    float single;
    double real;
    memcpy(&single, &low, sizeof single);
    memcpy(&real, &bits, sizeof real);
    return scalar == WEFT_SCALAR_FLOAT ? (double)single : real;
}

static uint64_t bits_of_real(weft_scalar scalar, double real) {
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    if (scalar == WEFT_SCALAR_DOUBLE) return is_nan(real) ? PLAIN_DOUBLE_NAN : bits;
    float single = (float)real;
    uint32_t low;
    memcpy(&low, &single, sizeof low);
    return is_nan(real) ? PLAIN_FLOAT_NAN : low;
}

static whole_number whole_of_bits(weft_scalar scalar, uint64_t bits) {
    bool negative = is_signed_scalar(scalar) && bits > all_bits_of(scalar) / 2;
    if (scalar == WEFT_SCALAR_BOOL) bits = bits != 0;
    return (whole_number){negative ? (0 - bits) & all_bits_of(scalar) : bits, negative};
}

static bool bits_of_whole(weft_scalar scalar, whole_number whole, uint64_t *bits) {
    if (is_real_scalar(scalar)) {
        /* By way of a double, a large integer would be rounded twice. */
        double real = scalar == WEFT_SCALAR_FLOAT ? (double)(float)whole.magnitude : (double)whole.magnitude;
        *bits = bits_of_real(scalar, whole.negative ? -real : real);
        return true;
    }
    uint64_t all = all_bits_of(scalar);
    *bits = (whole.negative ? 0 - whole.magnitude : whole.magnitude) & all;
    /* A char is signed on some platforms only, so it takes either range. */
    if (whole.negative)
        return (is_signed_scalar(scalar) || scalar == WEFT_SCALAR_CHAR) && whole.magnitude <= all / 2 + 1;
    return whole.magnitude <= (scalar == WEFT_SCALAR_BOOL ? 1 : is_signed_scalar(scalar) ? all / 2 : all);
}

static bool is_number(weft_scalar scalar) { return weft_scalar_packed_size(scalar) && scalar != WEFT_SCALAR_STRING; }

bool wf_scalars_convert(weft_scalar from, weft_scalar to) {
    if (!is_number(from) || !is_number(to)) return false;
    if (from == WEFT_SCALAR_ENTITY) return to == WEFT_SCALAR_ENTITY || to == WEFT_SCALAR_UINT64;
    return to != WEFT_SCALAR_ENTITY || from == WEFT_SCALAR_UINT64;
}

bool weft_scalar_convert(weft_scalar from, weft_scalar to, uint64_t *bits) {
    if (!bits || !wf_scalars_convert(from, to)) return false;
    *bits &= all_bits_of(from);
    if (from == WEFT_SCALAR_BOOL) *bits = *bits != 0;
    if (from == to || (from == WEFT_SCALAR_CHAR && to == WEFT_SCALAR_INT8)) return true;
    if (!is_real_scalar(from)) return bits_of_whole(to, whole_of_bits(from, *bits), bits);
    double real = real_of_bits(from, *bits), size = real < 0 ? -real : real;
    if (is_real_scalar(to)) {
        if (to == WEFT_SCALAR_FLOAT && size >= FLOAT_ROUNDS_TO_INFINITY && size <= DBL_MAX) return false;
        *bits = bits_of_real(to, real);
        return true;
    }
    if (!(size < 0x1p64) || (double)(uint64_t)size != size) return false;
    return bits_of_whole(to, (whole_number){(uint64_t)size, real < 0}, bits);
}

wf_phrase wf_say_number(weft_scalar scalar, uint64_t bits) {
    wf_phrase real;
    if (weft_real_bits_to_text(scalar, bits, FLT_DIG, real.text)) return real;
    if (scalar == WEFT_SCALAR_BOOL) return wf_say("%s", bits ? "true" : "false");
    whole_number whole = whole_of_bits(scalar, bits);
    return wf_say("%s%" PRIu64, whole.negative ? "-" : "", whole.magnitude);
}
