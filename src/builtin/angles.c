/* Trigonometry from the four basic operations on doubles, which every platform rounds alike. */
#include <weft/weft.h>

#define ANGLE_PI 3.141592653589793
/* Pi / 2 in two parts. The first has few enough bits for its product with a count of quarter turns to be exact. */
#define QUARTER_TURN_HIGH 1.57079632673412561417
#define QUARTER_TURN_LOW 6.07710050650619224932e-11
#define TAN_OF_EIGHTH_PI 0.41421356237309503
/* Beyond this, neighbouring floats are many turns apart. */
#define LARGEST_ANGLE 1e15

void weft_sin_cos(float radians, float *sine, float *cosine) {
    double x = radians > -LARGEST_ANGLE && radians < LARGEST_ANGLE ? radians : 0;
    int64_t quarters = (int64_t)(x * (2 / ANGLE_PI) + (x < 0 ? -0.5 : 0.5));
    double r = x - (double)quarters * QUARTER_TURN_HIGH - (double)quarters * QUARTER_TURN_LOW, q = r * r;
    double s =
        r * (1 + q * (-1.0 / 6 + q * (1.0 / 120 + q * (-1.0 / 5040 + q * (1.0 / 362880 + q * (-1.0 / 39916800))))));
    double c =
        1 + q * (-0.5 +
                 q * (1.0 / 24 + q * (-1.0 / 720 + q * (1.0 / 40320 + q * (-1.0 / 3628800 + q * (1.0 / 479001600))))));
    const double turned[] = {s, c, -s, -c};
    if (sine) *sine = (float)turned[(uint64_t)quarters % 4];
    if (cosine) *cosine = (float)turned[((uint64_t)quarters + 1) % 4];
}

float weft_atan2(float y, float x) {
    double across = x < 0 ? -x : x, up = y < 0 ? -y : y;
    if (!(across + up > 0)) return 0;
    double t = across == up ? 1 : up < across ? up / across : across / up, angle = 0, series = 0;
    if (t > TAN_OF_EIGHTH_PI) {
        t = (t - 1) / (t + 1);
        angle = ANGLE_PI / 4;
    }
    for (int power = 21; power > 0; power -= 2) series = 1.0 / power - t * t * series;
    angle += t * series;
    if (up > across) angle = ANGLE_PI / 2 - angle;
    if (x < 0) angle = ANGLE_PI - angle;
    return (float)(y < 0 ? -angle : angle);
}
