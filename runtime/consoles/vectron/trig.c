#include "consoles/vectron/trig.h"

#include <math.h>
#include <stdint.h>

#include "base/problem.h"

/* A quarter turn in two parts. The first has 33 bits, so its small multiples are exact. */
static const double quarter_turn_high = 1.57079632673412561417e+00;
static const double quarter_turn_low = 6.07710050650619224932e-11;
static const double largest_exact_angle = 1e6;

/* Taylor series in the square of the angle, highest power first: exact enough up to pi/4. */
static const double sine_terms[] = {
    -1.0 / 1307674368000, 1.0 / 6227020800, -1.0 / 39916800, 1.0 / 362880,
    -1.0 / 5040,          1.0 / 120,        -1.0 / 6,        1,
};
static const double cosine_terms[] = {
    1.0 / 20922789888000,
    -1.0 / 87178291200,
    1.0 / 479001600,
    -1.0 / 3628800,
    1.0 / 40320,
    -1.0 / 720,
    1.0 / 24,
    -1.0 / 2,
    1,
};

static double polynomial(const double *terms, unsigned count, double x)
{
    double sum = terms[0];
    for (unsigned i = 1; i < count; i++) {
        sum = sum * x + terms[i];
    }
    return sum;
}

sine_cosine_t vectron_sine_cosine(double radians)
{
    if (!isfinite(radians)) {
        return (sine_cosine_t){NAN, NAN};
    }
    if (fabs(radians) > largest_exact_angle) {
        radians = fmod(radians, 2 * M_PI); /* exact, so the same in every library */
    }
    int32_t quarters = (int32_t)(radians * M_2_PI + (radians < 0 ? -0.5 : 0.5));
    double rest = radians - quarters * quarter_turn_high - quarters * quarter_turn_low;
    double sine = rest * polynomial(sine_terms, COUNT_OF(sine_terms), rest * rest);
    double cosine = polynomial(cosine_terms, COUNT_OF(cosine_terms), rest * rest);
    switch (quarters & 3) {
    case 0:
        return (sine_cosine_t){sine, cosine};
    case 1:
        return (sine_cosine_t){cosine, -sine};
    case 2:
        return (sine_cosine_t){-sine, -cosine};
    default:
        return (sine_cosine_t){-cosine, sine};
    }
}
