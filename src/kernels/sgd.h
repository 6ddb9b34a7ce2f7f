#include "kernels/denormals.h"
#include "kernels/kernels.h"
#include "kernels/vector.h"

#ifndef LANES
#define LANES 4
#endif

typedef struct {
    uint32_t run, at, stop;
} cursor;

KERNEL_INLINE quad step_quad(const tile *t, cursor *c, factor_block users, factor_block items,
                             const sgd_step *s, size_t vectors)
{
    static const float masks[] = {1, 1, 1, 1, 0, 0, 0, 0};
    uint32_t at = c->at, left = t->starts[c->run + 1] - at, take = left < 4 ? left : 4;
    size_t u = t->rows[c->run];
    c->at += take;
    c->run += left <= 4;
    quad live = *(const quad *)(masks + 4 - take);
    vec *theta = (vec *)users.rows + u * vectors, *x[4], dots[4] = {0};
    row_terms *ut = users.terms + u, *it[4];
    for (int j = 0; j < 4; j++) {
        size_t i = t->columns[at + j];
        x[j] = (vec *)items.rows + i * vectors;
        it[j] = items.terms + i;
    }
    for (size_t v = 0; v < vectors; v++)
        for (int j = 0; j < 4; j++)
            dots[j] += theta[v] * x[j][v];
    quad t0 = *(quad *)it[0], t1 = *(quad *)it[1], t2 = *(quad *)it[2], t3 = *(quad *)it[3];
    quad l01 = SHUFFLE(t0, t1, 0, 4, 1, 5), l23 = SHUFFLE(t2, t3, 0, 4, 1, 5);
    quad h01 = SHUFFLE(t0, t1, 2, 6, 3, 7), h23 = SHUFFLE(t2, t3, 2, 6, 3, 7);
    quad bias = SHUFFLE(l01, l23, 0, 1, 4, 5), pace = SHUFFLE(l01, l23, 2, 3, 6, 7) * live,
         share = SHUFFLE(h01, h23, 0, 1, 4, 5);
    quad e = (*(const quad *)(t->ratings + at) - s->mean - ut->bias - bias -
              add_quads(transposed_sums(dots[0], dots[1], dots[2], dots[3]))) *
             live;
    quad step = pace * s->rate, bstep = pace * s->bias_rate;
    quad keep = 1 / (1 + step * (s->lambda * share + s->lambda_per_rating));
    quad pull = step * keep * e;
    bias = (bias + bstep * e) / (1 + bstep * s->lambda_bias * share);
    float ustep = ut->pace * s->rate, ubstep = ut->pace * s->bias_rate, n = (float)(int)take;
    float ukeep = 1 / (1 + ustep * n * (s->lambda * ut->share + s->lambda_per_rating));
    quad upull = e * (ustep * ukeep);
    ut->bias = (ut->bias + ubstep * quad_sum(e)) / (1 + ubstep * n * s->lambda_bias * ut->share);
    for (int j = 3; j >= 0; j--)
        it[j]->bias = bias[j];
    for (size_t v = 0; v < vectors; v++) {
        vec th = theta[v], r[4] = {x[0][v], x[1][v], x[2][v], x[3][v]};
        theta[v] =
            (th * ukeep + r[0] * upull[0] + r[1] * upull[1]) + (r[2] * upull[2] + r[3] * upull[3]);
        for (int j = 3; j >= 0; j--)
            x[j][v] = r[j] * keep[j] + th * pull[j];
    }
    e *= s->unit;
    return e * e;
}

KERNEL_INLINE double descend(const tile *tp, factor_block users, factor_block items,
                             const sgd_step *sp, size_t vectors)
{
    const tile t = *tp;
    const sgd_step s = *sp;
    cursor c[LANES];
    uint32_t run = 0;
    for (int l = 0; l < LANES; l++) {
        c[l].run = run;
        c[l].at = t.starts[run];
        while (t.starts[run] < (uint64_t)t.count * (l + 1) / LANES)
            run++;
        c[l].stop = run;
    }
    quad sum = {0};
    for (bool busy = true; busy;) {
        busy = false;
        for (int l = 0; l < LANES; l++)
            if (c[l].run < c[l].stop) {
                busy = true;
                sum += step_quad(&t, &c[l], users, items, &s, vectors);
            }
    }
    return quad_sum(sum);
}

static double sgd(const tile *t, factor_block users, factor_block items, const sgd_step *s)
{
    uint64_t mode = flush_denormals();
    double r = users.stride == 32    ? descend(t, users, items, s, 32 / WIDTH)
               : users.stride == 128 ? descend(t, users, items, s, 128 / WIDTH)
                                     : descend(t, users, items, s, users.stride / WIDTH);
    set_float_mode(mode);
    return r;
}
