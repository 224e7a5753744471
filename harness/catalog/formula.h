#ifndef GFXBUDGET_CATALOG_FORMULA_H
#define GFXBUDGET_CATALOG_FORMULA_H

#include <math.h>

#include "base/arena.h"

enum { FORMULA_LENGTH_LIMIT = 4096, FORMULA_DEPTH_LIMIT = 32 };

enum operation { OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE, OP_MIN, OP_MAX };

static inline double operation_apply(enum operation operation, double a, double b)
{
    switch (operation) {
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return a / b;
    /* Unlike fmin and fmax, these do not hide an undefined ratio. */
    case OP_MIN:
        return isnan(a) || a < b ? a : b;
    case OP_MAX:
        return isnan(a) || a > b ? a : b;
    }
    return NAN;
}

enum term_kind {
    TERM_NUMBER,
    TERM_NAME,
    TERM_QUOTED,    /* a counter under the capture's own name */
    TERM_OPERATION, /* on `left` and `right` */
    TERM_SUM,       /* `left`, worked out for each sample and added up */
};

struct term {
    enum term_kind kind;
    enum operation operation;
    size_t left;
    size_t right;
    double number;
    const char *name;
};

/* Each term comes after those it uses, so the last is the whole. */
struct formula {
    struct term *terms;
    size_t count;
};

/* Reads + - * / ( ), min(), max() and sum(). The error is a usage error. */
bool formula_parse(const char *text, struct arena *arena, struct formula *formula,
                   struct error *err);

#endif
