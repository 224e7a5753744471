#include "config/budget_edit.h"

#include <sys/stat.h>
#include <unistd.h>

/* Renaming would get past the mode, by which Perforce says that a file is not checked out. */
static bool check_writable(const char *path, struct error *err)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return error_set(err, "it is not a regular file");
    return (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) ||
           error_set(err, "it is read-only, so check it out first");
}

static bool trees_equal(const struct yaml_node *a, const struct yaml_node *b)
{
    bool equal = a->count == b->count && text_equal(a->text, b->text) && !a->key == !b->key &&
                 (!a->key || trees_equal(a->key, b->key));
    for (size_t i = 0; equal && i < a->count; i++)
        equal = trees_equal(&a->items[i], &b->items[i]);
    return equal;
}

/* Reading a long history takes a while, in which somebody may have saved the file. */
static bool load_again(struct yaml_tree *tree, const struct budget *budget, struct arena *arena,
                       struct error *err)
{
    return yaml_tree_load(tree, budget->path, arena, err) &&
           (trees_equal(&tree->root, &budget->layers->roots[budget->layers->count - 1]) ||
            error_set(err, "it was edited in the meantime, so run this again"));
}

/* The draft lies beside the file, so that its `extends` and other paths mean the same. */
static bool verify(const struct budget_edit *edit, const struct yaml_tree *tree,
                   const struct buffer *text, const char *path, struct arena *arena,
                   struct error *err)
{
    struct budget edited;
    const char *draft = arena_printf(arena, "%s.%ld.draft", path, (long)getpid());
    bool ok = yaml_tree_save(tree, text, draft, err) && budget_load(&edited, draft, arena, err);
    unlink(draft);
    return ok && edit->verify(&edited, edit->context, err);
}

bool budget_edit_write(const struct budget_edit *edit, const struct budget *budget,
                       struct arena *arena, struct error *err)
{
    struct yaml_tree tree;
    struct buffer text = {0};
    bool ok = check_writable(budget->path, err) && load_again(&tree, budget, arena, err);
    if (ok)
        yaml_edit_apply(&edit->changes, &tree, &text);
    ok = ok && verify(edit, &tree, &text, budget->path, arena, err) &&
         yaml_tree_save(&tree, &text, budget->path, err);
    buffer_release(&text);
    if (!ok)
        err->kind = ERROR_UNMEASURED;
    return ok || error_prefix(err, "'%s' was left as it is", budget->path);
}
