/* Sine and cosine with the same bits on every machine, which those of C libraries do not have. */
#pragma once

typedef struct {
    double sine;
    double cosine;
} sine_cosine_t;

/* Both are NaN unless the angle is finite. */
sine_cosine_t vectron_sine_cosine(double radians);
