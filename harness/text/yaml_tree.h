#ifndef GFXBUDGET_TEXT_YAML_TREE_H
#define GFXBUDGET_TEXT_YAML_TREE_H

#include "base/arena.h"

/* docs/budgets.md states these limits. */
enum { YAML_LARGEST_FILE = 4 << 20, YAML_DEEPEST = 32, YAML_MOST_NODES = 200000 };

enum node_kind { NODE_NULL, NODE_SCALAR, NODE_LIST, NODE_MAP };

struct yaml_node {
    enum node_kind kind;
    const char *text; /* as decoded; "" for a list or a map */
    bool quoted;      /* not a plain scalar, so it is text whatever it looks like */
    bool flow;        /* a list or map in brackets */
    bool cut_by_hash; /* "level #2", which YAML reads as "level" and a comment */
    struct position position;
    /* Bytes of the tree's text, with quotes and brackets. A block ends with its last value. */
    size_t start;
    size_t end;
    const struct yaml_node *key; /* a scalar, where this node is a map's value */
    struct yaml_node *items;     /* a list's items, or a map's values */
    size_t count;
};

struct yaml_tree {
    struct yaml_node root;
    const char *text; /* UTF-8 with no byte order mark; line ends are the file's */
    size_t length;
    const struct encoding *encoding;
};

/*
 * One document, without aliases, duplicate keys or NULs. An empty one has a null root. Errors are
 * usage errors with a position.
 */
bool yaml_tree_load(struct yaml_tree *tree, const char *path, struct arena *arena,
                    struct error *err);
bool yaml_tree_parse(struct yaml_tree *tree, const char *name, const char *bytes, size_t length,
                     struct arena *arena, struct error *err);
/* Writes an edited copy of the tree's text, in the encoding that the tree was read in. */
bool yaml_tree_save(const struct yaml_tree *tree, const struct buffer *text, const char *path,
                    struct error *err);

/* The value under a key. NULL when `map` is NULL, is no map or lacks the key. */
const struct yaml_node *yaml_member(const struct yaml_node *map, const char *key);
/* Appends a scalar that reads back as this text, in brackets or out, quoted only if need be. */
void yaml_add_scalar(struct buffer *out, const char *text);
/* The same, and no other reader of YAML takes it for a number, a date or a boolean. */
void yaml_add_text(struct buffer *out, const char *text);

#endif
