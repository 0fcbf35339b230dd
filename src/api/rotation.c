/* Makes rotations, on the host. The range of long double keeps squares from overflowing. */
#include "runtime/types.h"

#include <complex.h>
#include <math.h>

static void real_rotation(clnum_type type, double *a, double *b, double *c, double *s) {
    if (*a == 0 || *b == 0) {
        const bool exchanges = *b != 0;
        *a = exchanges ? *b : *a;
        *c = !exchanges;
        *b = *s = exchanges;
        return;
    }
    const bool a_leads = fabs(*a) > fabs(*b);
    const long double r = copysignl(hypotl(*a, *b), a_leads ? *a : *b);
    *c = (double)(*a / r);
    *s = (double)(*b / r);
    *a = (double)r;
    const bool c_vanishes = type == CLNUM_F64 ? *c == 0 : (float)*c == 0;
    *b = a_leads ? *s : c_vanishes ? 1 : 1 / *c;
}

static clnum_scalar scalar_of(long double complex value) {
    return (clnum_scalar){(double)creall(value), (double)cimagl(value)};
}

static void complex_rotation(clnum_scalar *a, clnum_scalar b, double *c, clnum_scalar *s) {
    *c = 1;
    if (b.real == 0 && b.imaginary == 0)
        return;
    const long double size = hypotl(a->real, a->imaginary), r = hypotl(size, hypotl(b.real, b.imaginary));
    const long double complex sine = __builtin_complex(b.real / r, -b.imaginary / r);
    if (size == 0) {
        *c = 0;
        *s = scalar_of(sine);
        *a = clnum_real((double)r);
        return;
    }
    const long double complex phase = __builtin_complex(a->real / size, a->imaginary / size);
    *c = (double)(size / r);
    *s = scalar_of(phase * sine);
    *a = scalar_of(phase * r);
}

void clnum_rotg(clnum_type type, clnum_scalar *a, clnum_scalar *b, double *c, clnum_scalar *s) {
    *s = clnum_real(0);
    if (type == CLNUM_CF32 || type == CLNUM_CF64)
        complex_rotation(a, *b, c, s);
    else
        real_rotation(type, &a->real, &b->real, c, &s->real);
}

/* Brings a weight within 2^-24 to 2^24; returns the factor that its row of H takes for that. */
static double rescale(double *weight) {
    double factor = 1;
    while (*weight != 0 && isfinite(*weight) && (fabs(*weight) <= 0x1p-24 || fabs(*weight) >= 0x1p24)) {
        const double step = fabs(*weight) < 1 ? 0x1p-12 : 0x1p12;
        *weight /= step * step;
        factor *= step;
    }
    return factor;
}

/* The parameters are a flag, then H by columns, of which the flag implies some entries. */
void clnum_rotmg(double *d1, double *d2, double *x1, double y1, double parameters[5]) {
    const double p1 = *d1 * *x1, p2 = *d2 * y1;
    if (*d1 >= 0 && p2 == 0) {
        parameters[0] = -2;
        return;
    }
    const bool keeps_order = fabs(p1 * *x1) > fabs(p2 * y1);
    double h[4] = {keeps_order ? 1 : p1 / p2, keeps_order ? -y1 / *x1 : -1, keeps_order ? p2 / p1 : 1,
                   keeps_order ? 1 : *x1 / y1};
    const double determinant = h[0] * h[3] - h[1] * h[2], weights[2] = {*d1, *d2};
    const bool impossible = *d1 < 0 || (keeps_order ? determinant <= 0 : *d2 < 0);
    *d1 = impossible ? 0 : weights[!keeps_order] / determinant;
    *d2 = impossible ? 0 : weights[keeps_order] / determinant;
    const double rows[2] = {rescale(d1), rescale(d2)};
    *x1 = impossible ? 0 : (keeps_order ? *x1 : y1) * determinant * rows[0];
    const bool full = impossible || rows[0] != 1 || rows[1] != 1;
    parameters[0] = full ? -1 : !keeps_order;
    for (int i = 0; i < 4; i++)
        if (full || (i == 1 || i == 2) == keeps_order)
            parameters[1 + i] = impossible ? 0 : h[i] * rows[i % 2];
}
