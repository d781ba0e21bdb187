/* Floats and doubles, as their bits, to and from decimal text. strtod and printf follow the locale, the rounding
 * direction and flush-to-zero, and C has no call that sets all three aside, so this uses integers alone.
 * It needs nothing else of Weft's, and the JSON library compiles it in too. */
#ifndef WF_BASE_DECIMAL_H
#define WF_BASE_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    WF_REAL_TEXT_BYTES = 48,
    WF_REAL_MOST_DIGITS = 17,      /* tell any two doubles apart */
    WF_REAL_DECIDING_DIGITS = 800, /* no point halfway between two doubles has so many */
    WF_WIDE_LIMBS = 96             /* hold that many digits, and their quotient's 64 bits */
};

typedef struct wf_real_format {
    int fraction_bits, least_exponent;
    uint64_t infinity, sign;
} wf_real_format;

static inline wf_real_format wf_real_format_of(bool single) {
    return single ? (wf_real_format){23, -149, 0x7F800000u, 0x80000000u}
                  : (wf_real_format){52, -1074, 0x7FF0000000000000u, 0x8000000000000000u};
}

/* mantissa * 2^exponent */
typedef struct wf_real_parts {
    uint64_t mantissa;
    int exponent;
} wf_real_parts;

/* A whole number, lowest limb first. `inexact` says that something above zero was cut off below it. */
typedef struct wf_wide {
    uint32_t limbs[WF_WIDE_LIMBS];
    int count;
    bool inexact;
} wf_wide;

static inline int wf_bit_length(uint64_t value) {
#if defined(__GNUC__) || defined(__clang__)
    return value ? 64 - __builtin_clzll(value) : 0;
#else
    int length = 0;
    for (; value; value >>= 1) length++;
    return length;
#endif
}

static inline void wf_wide_set(wf_wide *n, uint64_t value) {
    n->inexact = false;
    for (n->count = 0; value; value >>= 32) n->limbs[n->count++] = (uint32_t)value;
}

static inline void wf_wide_multiply_add(wf_wide *n, uint32_t factor, uint64_t carry) {
    for (int i = 0; i < n->count; i++, carry >>= 32) {
        carry += (uint64_t)n->limbs[i] * factor;
        n->limbs[i] = (uint32_t)carry;
    }
    if (carry) n->limbs[n->count++] = (uint32_t)carry;
}

static inline void wf_wide_divide(wf_wide *n, uint32_t divisor) {
    uint64_t rest = 0;
    for (int i = n->count - 1; i >= 0; i--) {
        rest = rest << 32 | n->limbs[i];
        n->limbs[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    if (n->count && !n->limbs[n->count - 1]) n->count--;
    n->inexact |= rest != 0;
}

/* Takes as many fives, or else twos, from the counts as fit a limb, and gives their product. */
static inline uint32_t wf_take_factor(int *fives, int *twos) {
    enum { MOST_FIVES = 13, MOST_TWOS = 31 };
    static const uint32_t powers[MOST_FIVES + 1] = {1,     5,      25,      125,     625,      3125,      15625,
                                                    78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125};
    if (*fives > 0) {
        int taken = *fives < MOST_FIVES ? *fives : MOST_FIVES;
        *fives -= taken;
        return powers[taken];
    }
    int taken = *twos < MOST_TWOS ? *twos : MOST_TWOS;
    *twos -= taken;
    return (uint32_t)1 << taken;
}

/* The whole part of n * 10^tens * 2^twos, which must be from 2^32 up to 2^64. */
static inline uint64_t wf_wide_scale(wf_wide *n, int tens, int twos) {
    int fives_up = tens, twos_up = tens + twos, fives_down = -fives_up, twos_down = -twos_up;
    while (fives_up > 0 || twos_up > 0) wf_wide_multiply_add(n, wf_take_factor(&fives_up, &twos_up), 0);
    while (fives_down > 0 || twos_down > 0) wf_wide_divide(n, wf_take_factor(&fives_down, &twos_down));
    return n->count == 2 ? (uint64_t)n->limbs[1] << 32 | n->limbs[0] : 0;
}

/* Rounds whole + rest / unit to the nearest, and then to even. The unit is even. */
static inline uint64_t wf_round_to_even(uint64_t whole, uint64_t rest, uint64_t unit, bool inexact) {
    return whole + (rest + (inexact | (whole & 1)) > unit / 2);
}

/* Of a finite number's magnitude. */
static inline wf_real_parts wf_real_split(uint64_t bits, wf_real_format format) {
    uint64_t biased = (bits & ~format.sign) >> format.fraction_bits, steps = biased ? biased - 1 : 0;
    return (wf_real_parts){(bits & ~format.sign) - (steps << format.fraction_bits), format.least_exponent + (int)steps};
}

/* The nearest number of a format that has fewer bits than the mantissa, which is below 2^63. */
static inline uint64_t wf_real_join(wf_real_parts parts, bool inexact, wf_real_format format) {
    int exponent = parts.exponent + wf_bit_length(parts.mantissa) - 1 - format.fraction_bits;
    if (exponent < format.least_exponent) exponent = format.least_exponent;
    int shift = exponent - parts.exponent;
    if (shift <= 0 || shift >= 64) return 0; /* the mantissa is 0, or under half the least number */
    uint64_t unit = (uint64_t)1 << shift;
    uint64_t bits = ((uint64_t)(exponent - format.least_exponent) << format.fraction_bits) +
                    wf_round_to_even(parts.mantissa >> shift, parts.mantissa & (unit - 1), unit, inexact);
    return bits < format.infinity ? bits : format.infinity;
}

/* The double nearest to n * 10^tens, or the float nearest to that double. */
static inline uint64_t wf_real_nearest(wf_wide *n, int64_t tens, bool single) {
    enum { KEPT_BITS = 60, BEYOND_ANY_EXPONENT = 1100, BEYOND_ANY_TENS = 2000 };
    wf_real_format format = wf_real_format_of(single), wide = wf_real_format_of(false);
    if (!n->count || tens < -BEYOND_ANY_TENS) return 0;
    if (tens > BEYOND_ANY_TENS) return format.infinity;
    /* 217706 / 2^16 is log2(10). */
    int length = 32 * (n->count - 1) + wf_bit_length(n->limbs[n->count - 1]) + (int)tens * 217706 / 65536;
    if (length < -BEYOND_ANY_EXPONENT) return 0;
    if (length > BEYOND_ANY_EXPONENT) return format.infinity;
    wf_real_parts parts = {wf_wide_scale(n, (int)tens, KEPT_BITS - length), length - KEPT_BITS};
    uint64_t bits = wf_real_join(parts, n->inexact, wide);
    return single ? wf_real_join(wf_real_split(bits, wide), false, format) : bits;
}

/* Reads text that is known to be a number as JSON spells one, but for leading zeros. Too large a one is infinite. */
static inline uint64_t wf_real_read(const char *text, bool single) {
    wf_wide n;
    wf_wide_set(&n, 0);
    int64_t tens = 0, exponent = 0;
    int kept = 0;
    bool negative = *text == '-', in_fraction = false;
    for (text += negative; *text && *text != 'e' && *text != 'E'; text++) {
        if (*text == '.') {
            in_fraction = true;
        } else if (kept < WF_REAL_DECIDING_DIGITS) {
            wf_wide_multiply_add(&n, 10, (uint64_t)(*text - '0'));
            kept += n.count != 0;
            tens -= in_fraction;
        } else {
            n.inexact |= *text != '0';
            tens += !in_fraction;
        }
    }
    for (const char *at = text; *at; at++)
        if (*at >= '0' && *at <= '9' && exponent < INT64_MAX / 100) exponent = exponent * 10 + (*at - '0');
    tens += *text && text[1] == '-' ? -exponent : exponent;
    return wf_real_nearest(&n, tens, single) | (negative ? wf_real_format_of(single).sign : 0);
}

/* Lays out digits * 10^tens as "%.*g" does with this precision. */
static inline void wf_real_lay_out(char *text, const char *sign, uint64_t digits, int tens, int precision) {
    static const char zeros[] = "0000000000000000";
    char d[sizeof "18446744073709551615"];
    for (; digits % 10 == 0; tens++) digits /= 10;
    int point = snprintf(d, sizeof d, "%llu", (unsigned long long)digits) + tens;
    if (point < -3 || point > precision)
        (void)snprintf(text, WF_REAL_TEXT_BYTES, "%s%c%s%se%+03d", sign, d[0], d[1] ? "." : "", d + 1, point - 1);
    else if (point <= 0)
        (void)snprintf(text, WF_REAL_TEXT_BYTES, "%s0.%.*s%s", sign, -point, zeros, d);
    else if (tens >= 0)
        (void)snprintf(text, WF_REAL_TEXT_BYTES, "%s%s%.*s", sign, d, tens, zeros);
    else
        (void)snprintf(text, WF_REAL_TEXT_BYTES, "%s%.*s.%s", sign, point, d, d + point);
}

/* Writes what "%.*g" would with the least precision, from the one given, that wf_real_read gives back the same bits
 * for. A NaN is "nan:0x" and its bits. */
static inline void wf_real_spell(char text[WF_REAL_TEXT_BYTES], uint64_t bits, bool single, int precision) {
    wf_real_format format = wf_real_format_of(single);
    uint64_t magnitude = bits & ~format.sign, unit = 1000000000000000000u;
    const char *sign = bits & format.sign ? "-" : "";
    if (magnitude > format.infinity) {
        (void)snprintf(text, WF_REAL_TEXT_BYTES, "nan:0x%llx", (unsigned long long)bits);
        return;
    }
    if (!magnitude || magnitude == format.infinity) {
        (void)snprintf(text, WF_REAL_TEXT_BYTES, "%s%s", sign, magnitude ? "inf" : "0");
        return;
    }
    /* 78913 / 2^18 is log10(2), and the 400 keeps the dividend above zero. `leading` gets 18 or 19 digits. */
    wf_real_parts parts = wf_real_split(bits, format);
    int tens = ((wf_bit_length(parts.mantissa) + parts.exponent - 1) * 78913 + 400 * 262144) / 262144 - 400;
    wf_wide n;
    wf_wide_set(&n, parts.mantissa);
    uint64_t leading = wf_wide_scale(&n, WF_REAL_MOST_DIGITS - tens, parts.exponent);
    bool inexact = n.inexact;
    if (leading >= unit)
        tens++;
    else
        unit /= 10;
    for (int digits = 1; digits <= WF_REAL_MOST_DIGITS; digits++, tens--, unit /= 10) {
        if (digits < precision) continue;
        uint64_t rounded = wf_round_to_even(leading / unit, leading % unit, unit, inexact);
        wf_wide_set(&n, rounded);
        if (digits < WF_REAL_MOST_DIGITS && wf_real_nearest(&n, tens, single) != magnitude) continue;
        wf_real_lay_out(text, sign, rounded, tens, digits);
        return;
    }
}

#endif
