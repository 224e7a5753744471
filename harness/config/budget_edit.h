#ifndef GFXBUDGET_CONFIG_BUDGET_EDIT_H
#define GFXBUDGET_CONFIG_BUDGET_EDIT_H

#include "config/budget.h"
#include "text/yaml_edit.h"

struct budget_edit {
    struct yaml_edit changes;
    /* Gets the edited file, loaded, and says whether it means what was intended. */
    bool (*verify)(const struct budget *edited, const void *context, struct error *err);
    const void *context;
};

/* Replaces the budget's own file, never one that it extends. On an error, it is left as it is. */
bool budget_edit_write(const struct budget_edit *edit, const struct budget *budget,
                       struct arena *arena, struct error *err);

#endif
