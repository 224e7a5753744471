#include <assert.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "config/budget.h"
#include "config/farm.h"
#include "text/yaml_tree.h"

/* `tune --write` edits files by these offsets. */
static void check_offsets(const struct yaml_tree *tree, const struct yaml_node *node)
{
    assert(node->start <= node->end && node->end <= tree->length);
    if (node->kind == NODE_SCALAR && !node->quoted && !strpbrk(node->text, " \n\xE2")) {
        size_t length = strlen(node->text);
        assert(node->end - node->start >= length);
        assert(memcmp(tree->text + node->end - length, node->text, length) == 0);
    }
    for (size_t i = 0; i < node->count; i++)
        check_offsets(tree, &node->items[i]);
}

/* A budget file that loads must resolve. */
static void read_as_budget(const char *path, struct arena *arena)
{
    const struct profile profile = {
        .name = "phone", .tier = "low", .gpu_cores = 3, .gpu_hertz = 8e8, .width = 2, .height = 1};
    struct budget budget;
    struct scene_budget resolved;
    struct error err;
    if (!budget_load(&budget, path, arena, &err))
        return;
    const char *scene = budget.scene_names.count > 0 ? budget.scene_names.items[0] : "any";
    bool resolves = budget_resolve(&budget, &profile, scene, arena, &resolved, &err);
    assert(resolves);
    budget_accepts(&budget, (struct scene_key){"phone", scene}, "overdraw", 1, 2, 0);
    budget_quarantines_scene(&budget, (struct scene_key){"phone", scene}, 0);
}

static void read_as_each_kind(const struct yaml_tree *tree, struct arena *arena)
{
    struct profile profile;
    struct farm_config farm;
    struct error err;
    profile_read(&profile, &tree->root, arena, &err);

    int file = memfd_create("input", 0);
    bool written = write(file, tree->text, tree->length) == (ssize_t)tree->length;
    assert(written);
    const char *path = arena_printf(arena, "/proc/self/fd/%d", file);
    farm_config_load(&farm, path, arena, &err);
    /* `extends` would open whatever file the input names. */
    if (!yaml_member(&tree->root, "extends"))
        read_as_budget(path, arena);
    close(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct arena arena = {0};
    struct yaml_tree tree;
    struct error err;
    if (yaml_tree_parse(&tree, "input.yaml", (const char *)bytes, length, &arena, &err)) {
        check_offsets(&tree, &tree.root);
        read_as_each_kind(&tree, &arena);
    }
    arena_release(&arena);
    return 0;
}
