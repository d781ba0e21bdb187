// WEFT_MAP_(F, T, a, b) gives F(T, a), F(T, b), for up to 64 names.
#ifndef WEFT_CPP_MAP_MACRO_HPP
#define WEFT_CPP_MAP_MACRO_HPP

// clang-format off
#define WEFT_MAP_(F, T, ...) WEFT_MAP_PICK_(__VA_ARGS__, \
    64, 63, 62, 61, 60, 59, 58, 57, 56, 55, 54, 53, 52, 51, 50, 49, 48, 47, 46, 45, 44, 43, \
    42, 41, 40, 39, 38, 37, 36, 35, 34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, \
    20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)(F, T, __VA_ARGS__)
#define WEFT_MAP_PICK_( \
    m1, m2, m3, m4, m5, m6, m7, m8, m9, m10, m11, m12, m13, m14, m15, m16, m17, m18, m19, m20, m21, m22, \
    m23, m24, m25, m26, m27, m28, m29, m30, m31, m32, m33, m34, m35, m36, m37, m38, m39, m40, m41, m42, m43, m44, \
    m45, m46, m47, m48, m49, m50, m51, m52, m53, m54, m55, m56, m57, m58, m59, m60, m61, m62, m63, m64, count, ...) \
    WEFT_MAP_##count##_

#define WEFT_MAP_1_(F, T, m) F(T, m)
#define WEFT_MAP_2_(F, T, m, ...) F(T, m), WEFT_MAP_1_(F, T, __VA_ARGS__)
#define WEFT_MAP_3_(F, T, m, ...) F(T, m), WEFT_MAP_2_(F, T, __VA_ARGS__)
#define WEFT_MAP_4_(F, T, m, ...) F(T, m), WEFT_MAP_3_(F, T, __VA_ARGS__)
#define WEFT_MAP_5_(F, T, m, ...) F(T, m), WEFT_MAP_4_(F, T, __VA_ARGS__)
#define WEFT_MAP_6_(F, T, m, ...) F(T, m), WEFT_MAP_5_(F, T, __VA_ARGS__)
#define WEFT_MAP_7_(F, T, m, ...) F(T, m), WEFT_MAP_6_(F, T, __VA_ARGS__)
#define WEFT_MAP_8_(F, T, m, ...) F(T, m), WEFT_MAP_7_(F, T, __VA_ARGS__)
#define WEFT_MAP_9_(F, T, m, ...) F(T, m), WEFT_MAP_8_(F, T, __VA_ARGS__)
#define WEFT_MAP_10_(F, T, m, ...) F(T, m), WEFT_MAP_9_(F, T, __VA_ARGS__)
#define WEFT_MAP_11_(F, T, m, ...) F(T, m), WEFT_MAP_10_(F, T, __VA_ARGS__)
#define WEFT_MAP_12_(F, T, m, ...) F(T, m), WEFT_MAP_11_(F, T, __VA_ARGS__)
#define WEFT_MAP_13_(F, T, m, ...) F(T, m), WEFT_MAP_12_(F, T, __VA_ARGS__)
#define WEFT_MAP_14_(F, T, m, ...) F(T, m), WEFT_MAP_13_(F, T, __VA_ARGS__)
#define WEFT_MAP_15_(F, T, m, ...) F(T, m), WEFT_MAP_14_(F, T, __VA_ARGS__)
#define WEFT_MAP_16_(F, T, m, ...) F(T, m), WEFT_MAP_15_(F, T, __VA_ARGS__)
#define WEFT_MAP_17_(F, T, m, ...) F(T, m), WEFT_MAP_16_(F, T, __VA_ARGS__)
#define WEFT_MAP_18_(F, T, m, ...) F(T, m), WEFT_MAP_17_(F, T, __VA_ARGS__)
#define WEFT_MAP_19_(F, T, m, ...) F(T, m), WEFT_MAP_18_(F, T, __VA_ARGS__)
#define WEFT_MAP_20_(F, T, m, ...) F(T, m), WEFT_MAP_19_(F, T, __VA_ARGS__)
#define WEFT_MAP_21_(F, T, m, ...) F(T, m), WEFT_MAP_20_(F, T, __VA_ARGS__)
#define WEFT_MAP_22_(F, T, m, ...) F(T, m), WEFT_MAP_21_(F, T, __VA_ARGS__)
#define WEFT_MAP_23_(F, T, m, ...) F(T, m), WEFT_MAP_22_(F, T, __VA_ARGS__)
#define WEFT_MAP_24_(F, T, m, ...) F(T, m), WEFT_MAP_23_(F, T, __VA_ARGS__)
#define WEFT_MAP_25_(F, T, m, ...) F(T, m), WEFT_MAP_24_(F, T, __VA_ARGS__)
#define WEFT_MAP_26_(F, T, m, ...) F(T, m), WEFT_MAP_25_(F, T, __VA_ARGS__)
#define WEFT_MAP_27_(F, T, m, ...) F(T, m), WEFT_MAP_26_(F, T, __VA_ARGS__)
#define WEFT_MAP_28_(F, T, m, ...) F(T, m), WEFT_MAP_27_(F, T, __VA_ARGS__)
#define WEFT_MAP_29_(F, T, m, ...) F(T, m), WEFT_MAP_28_(F, T, __VA_ARGS__)
#define WEFT_MAP_30_(F, T, m, ...) F(T, m), WEFT_MAP_29_(F, T, __VA_ARGS__)
#define WEFT_MAP_31_(F, T, m, ...) F(T, m), WEFT_MAP_30_(F, T, __VA_ARGS__)
#define WEFT_MAP_32_(F, T, m, ...) F(T, m), WEFT_MAP_31_(F, T, __VA_ARGS__)
#define WEFT_MAP_33_(F, T, m, ...) F(T, m), WEFT_MAP_32_(F, T, __VA_ARGS__)
#define WEFT_MAP_34_(F, T, m, ...) F(T, m), WEFT_MAP_33_(F, T, __VA_ARGS__)
#define WEFT_MAP_35_(F, T, m, ...) F(T, m), WEFT_MAP_34_(F, T, __VA_ARGS__)
#define WEFT_MAP_36_(F, T, m, ...) F(T, m), WEFT_MAP_35_(F, T, __VA_ARGS__)
#define WEFT_MAP_37_(F, T, m, ...) F(T, m), WEFT_MAP_36_(F, T, __VA_ARGS__)
#define WEFT_MAP_38_(F, T, m, ...) F(T, m), WEFT_MAP_37_(F, T, __VA_ARGS__)
#define WEFT_MAP_39_(F, T, m, ...) F(T, m), WEFT_MAP_38_(F, T, __VA_ARGS__)
#define WEFT_MAP_40_(F, T, m, ...) F(T, m), WEFT_MAP_39_(F, T, __VA_ARGS__)
#define WEFT_MAP_41_(F, T, m, ...) F(T, m), WEFT_MAP_40_(F, T, __VA_ARGS__)
#define WEFT_MAP_42_(F, T, m, ...) F(T, m), WEFT_MAP_41_(F, T, __VA_ARGS__)
#define WEFT_MAP_43_(F, T, m, ...) F(T, m), WEFT_MAP_42_(F, T, __VA_ARGS__)
#define WEFT_MAP_44_(F, T, m, ...) F(T, m), WEFT_MAP_43_(F, T, __VA_ARGS__)
#define WEFT_MAP_45_(F, T, m, ...) F(T, m), WEFT_MAP_44_(F, T, __VA_ARGS__)
#define WEFT_MAP_46_(F, T, m, ...) F(T, m), WEFT_MAP_45_(F, T, __VA_ARGS__)
#define WEFT_MAP_47_(F, T, m, ...) F(T, m), WEFT_MAP_46_(F, T, __VA_ARGS__)
#define WEFT_MAP_48_(F, T, m, ...) F(T, m), WEFT_MAP_47_(F, T, __VA_ARGS__)
#define WEFT_MAP_49_(F, T, m, ...) F(T, m), WEFT_MAP_48_(F, T, __VA_ARGS__)
#define WEFT_MAP_50_(F, T, m, ...) F(T, m), WEFT_MAP_49_(F, T, __VA_ARGS__)
#define WEFT_MAP_51_(F, T, m, ...) F(T, m), WEFT_MAP_50_(F, T, __VA_ARGS__)
#define WEFT_MAP_52_(F, T, m, ...) F(T, m), WEFT_MAP_51_(F, T, __VA_ARGS__)
#define WEFT_MAP_53_(F, T, m, ...) F(T, m), WEFT_MAP_52_(F, T, __VA_ARGS__)
#define WEFT_MAP_54_(F, T, m, ...) F(T, m), WEFT_MAP_53_(F, T, __VA_ARGS__)
#define WEFT_MAP_55_(F, T, m, ...) F(T, m), WEFT_MAP_54_(F, T, __VA_ARGS__)
#define WEFT_MAP_56_(F, T, m, ...) F(T, m), WEFT_MAP_55_(F, T, __VA_ARGS__)
#define WEFT_MAP_57_(F, T, m, ...) F(T, m), WEFT_MAP_56_(F, T, __VA_ARGS__)
#define WEFT_MAP_58_(F, T, m, ...) F(T, m), WEFT_MAP_57_(F, T, __VA_ARGS__)
#define WEFT_MAP_59_(F, T, m, ...) F(T, m), WEFT_MAP_58_(F, T, __VA_ARGS__)
#define WEFT_MAP_60_(F, T, m, ...) F(T, m), WEFT_MAP_59_(F, T, __VA_ARGS__)
#define WEFT_MAP_61_(F, T, m, ...) F(T, m), WEFT_MAP_60_(F, T, __VA_ARGS__)
#define WEFT_MAP_62_(F, T, m, ...) F(T, m), WEFT_MAP_61_(F, T, __VA_ARGS__)
#define WEFT_MAP_63_(F, T, m, ...) F(T, m), WEFT_MAP_62_(F, T, __VA_ARGS__)
#define WEFT_MAP_64_(F, T, m, ...) F(T, m), WEFT_MAP_63_(F, T, __VA_ARGS__)
// clang-format on

#endif
