#ifndef GFXBUDGET_TEXT_YAML_EDIT_H
#define GFXBUDGET_TEXT_YAML_EDIT_H

#include "text/yaml_tree.h"

/* Values to set in a YAML file, which otherwise keeps every byte. A zeroed struct sets none. */
struct yaml_edit {
    const char *key;
    const char *value;         /* NULL for a list, and for a map on the way to values */
    struct text_list appended; /* to a list */
    struct yaml_edit *items;
    size_t count;
};

/* `value` is YAML that can stand in brackets. It replaces a scalar, or is added with its keys. */
void yaml_edit_set(struct yaml_edit *edit, const struct text_list *keys, const char *value,
                   struct arena *arena);
/* Adds items, each YAML that can stand in brackets, to the list under a key at the top. A lone map
 * there counts as a list of one. */
void yaml_edit_append(struct yaml_edit *edit, const char *key, struct text_list items,
                      struct arena *arena);
/* Gives the edited text of a tree whose root is a map. What is added follows the file's style. */
void yaml_edit_apply(const struct yaml_edit *edit, const struct yaml_tree *tree,
                     struct buffer *out);

#endif
