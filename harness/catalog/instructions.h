#ifndef GFXBUDGET_CATALOG_INSTRUCTIONS_H
#define GFXBUDGET_CATALOG_INSTRUCTIONS_H

#include "catalog/program.h"

/* A step that changes a number. Its operands skip the steps that only pass one on. */
struct instruction {
    size_t result;
    size_t left;
    size_t right;
    enum operation operation;
    const struct metric *clamped_as; /* if set, `left` is only clamped */
};

struct instruction_list {
    struct instruction *items;
    size_t count;
};

/*
 * A faster form of program_run() for samples with the standings of `values`, in which all of `list`
 * is known. Running it sets only numbers, and only those of program_source()'s steps.
 */
struct instruction_list instructions_compile(const struct program *program,
                                             const struct step_list *list,
                                             const struct value *values, struct arena *arena);
void instructions_run(const struct instruction_list *code, struct value *values);

#endif
