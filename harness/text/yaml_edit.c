#include "text/yaml_edit.h"

#include <string.h>

#include "base/text.h"

/* Copies the tree's text from front to back, so edits are made in the order of the file. */
struct editor {
    const char *text;
    size_t copied;
    struct buffer *out;
    const char *line_end;
    int indent_step;
};

static struct yaml_edit *find_item(const struct yaml_edit *edit, const char *key)
{
    for (size_t i = 0; i < edit->count; i++)
        if (text_equal(edit->items[i].key, key))
            return &edit->items[i];
    return NULL;
}

void yaml_edit_set(struct yaml_edit *edit, const struct text_list *keys, const char *value,
                   struct arena *arena)
{
    for (size_t i = 0; i < keys->count; i++) {
        struct yaml_edit *item = find_item(edit, keys->items[i]);
        edit = item ? item : ARENA_PUSH(arena, edit->items, edit->count);
        edit->key = keys->items[i];
    }
    edit->value = value;
}

void yaml_edit_append(struct yaml_edit *edit, const char *key, struct text_list items,
                      struct arena *arena)
{
    *ARENA_PUSH(arena, edit->items, edit->count) = (struct yaml_edit){key, .appended = items};
}

static void copy_until(struct editor *editor, size_t offset)
{
    if (offset > editor->copied) {
        buffer_add(editor->out, editor->text + editor->copied, offset - editor->copied);
        editor->copied = offset;
    }
}

static void replace(struct editor *editor, size_t start, size_t end, const char *text)
{
    copy_until(editor, start);
    buffer_add_text(editor->out, text);
    editor->copied = end;
}

/* Leaves the scalar's quotes, tag or anchor in place, so the old text is sought from the end. */
static void replace_scalar(struct editor *editor, const struct yaml_node *node, const char *value)
{
    size_t length = strcspn(node->text, "\n");
    size_t end = node->end;
    while (end >= node->start + length &&
           memcmp(editor->text + end - length, node->text, length) != 0)
        end--;
    if (end >= node->start + length && !memchr(editor->text + node->start, '\\', end - node->start))
        replace(editor, end - length, end, value);
    else
        replace(editor, node->start, node->end, value);
}

static void add_flow_entry(struct buffer *out, const struct yaml_edit *edit);

/* A list or a map. */
static void add_flow_value(struct buffer *out, const struct yaml_edit *edit)
{
    for (size_t i = 0; i < edit->appended.count; i++)
        buffer_printf(out, "%s%s", i ? ", " : "[", edit->appended.items[i]);
    for (size_t i = 0; i < edit->count; i++) {
        buffer_add_text(out, i ? ", " : "{");
        add_flow_entry(out, &edit->items[i]);
    }
    buffer_add_char(out, edit->appended.count ? ']' : '}');
}

static void add_flow_entry(struct buffer *out, const struct yaml_edit *edit)
{
    yaml_add_scalar(out, edit->key);
    buffer_printf(out, ": %s", edit->value ? edit->value : "");
    if (!edit->value)
        add_flow_value(out, edit);
}

static void add_block_entry(struct editor *editor, const struct yaml_edit *edit, int indent);

/* Each line starts with its line end, so a file that lacks the last one still does. */
static void add_block_value(struct editor *editor, const struct yaml_edit *edit, int indent)
{
    for (size_t i = 0; i < edit->appended.count; i++)
        buffer_printf(editor->out, "%s%*s- %s", editor->line_end, indent, "",
                      edit->appended.items[i]);
    for (size_t i = 0; i < edit->count; i++)
        add_block_entry(editor, &edit->items[i], indent);
}

static void add_block_entry(struct editor *editor, const struct yaml_edit *edit, int indent)
{
    buffer_printf(editor->out, "%s%*s", editor->line_end, indent, "");
    yaml_add_scalar(editor->out, edit->key);
    buffer_add_char(editor->out, ':');
    if (edit->value)
        buffer_printf(editor->out, " %s", edit->value);
    add_block_value(editor, edit, indent + editor->indent_step);
}

/* The end of a block's last line, after its comment. A `|` scalar holds that line end itself. */
static size_t end_of_block(const struct editor *editor, const struct yaml_node *node)
{
    size_t length = strlen(editor->line_end);
    if (node->end >= length &&
        text_starts_with(editor->text + node->end - length, editor->line_end))
        return node->end - length;
    return node->end + strcspn(editor->text + node->end, "\r\n");
}

/* A very long key, or one of several lines, is written after "? ". */
static int indent_of(const char *text, const struct yaml_node *value)
{
    const struct yaml_node *key = value->key;
    bool is_explicit = key->start >= 2 && text_starts_with(text + key->start - 2, "? ");
    return key->position.column - (is_explicit ? 3 : 1);
}

static void add_missing(struct editor *editor, const struct yaml_node *map,
                        const struct yaml_edit *edit)
{
    size_t count = map->count;
    for (const struct yaml_edit *item = edit->items; item < edit->items + edit->count; item++) {
        if (yaml_member(map, item->key))
            continue;
        if (map->flow) {
            copy_until(editor, map->count ? map->items[map->count - 1].end : map->end - 1);
            buffer_add_text(editor->out, count++ ? ", " : "");
            add_flow_entry(editor->out, item);
        } else {
            copy_until(editor, end_of_block(editor, map));
            add_block_entry(editor, item, indent_of(editor->text, map->items));
        }
    }
}

/* A key with nothing after it, or with a word such as "~" that stands for no settings. */
static void fill_null(struct editor *editor, const struct yaml_node *node, bool in_flow,
                      const struct yaml_edit *edit)
{
    if (!in_flow && !*node->text) {
        copy_until(editor, end_of_block(editor, node));
        add_block_value(editor, edit, indent_of(editor->text, node) + editor->indent_step);
        return;
    }
    if (*node->text)
        replace(editor, node->start, node->end, "");
    else
        replace(editor, node->key->end, node->end, ": ");
    add_flow_value(editor->out, edit);
}

static size_t start_of_line(const struct editor *editor, size_t offset)
{
    while (offset > 0 && !strchr("\r\n", editor->text[offset - 1]))
        offset--;
    return offset;
}

static size_t spaces_at(const struct editor *editor, size_t offset)
{
    return strspn(editor->text + offset, " ");
}

/* After an item on a line of its own, which keeps its comment. */
static void append_bracketed_lines(struct editor *editor, const struct yaml_node *last, int indent,
                                   const struct yaml_edit *edit)
{
    bool has_comma = editor->text[last->end + spaces_at(editor, last->end)] == ',';
    replace(editor, last->end, last->end, has_comma ? "" : ",");
    copy_until(editor, end_of_block(editor, last));
    for (size_t i = 0; i < edit->appended.count; i++)
        buffer_printf(editor->out, "%s%*s%s%s", editor->line_end, indent, "",
                      edit->appended.items[i],
                      has_comma || i + 1 < edit->appended.count ? "," : "");
}

static void append_in_brackets(struct editor *editor, const struct yaml_node *node,
                               const struct yaml_edit *edit)
{
    bool is_lone = node->kind == NODE_MAP;
    const struct yaml_node *last = is_lone       ? node
                                   : node->count ? &node->items[node->count - 1]
                                                 : NULL;
    size_t line = last ? start_of_line(editor, last->start) : 0;
    if (last && line + spaces_at(editor, line) == last->start &&
        end_of_block(editor, last) < node->end) {
        append_bracketed_lines(editor, last, (int)(last->start - line), edit);
        return;
    }
    if (is_lone)
        replace(editor, node->start, node->start, "[");
    copy_until(editor, last ? last->end : node->end - 1);
    for (size_t i = 0; i < edit->appended.count; i++)
        buffer_printf(editor->out, "%s%s", last || i > 0 ? ", " : "", edit->appended.items[i]);
    buffer_add_text(editor->out, is_lone ? "]" : "");
}

/* Makes a lone map the first item of a list, by moving its lines in. */
static void add_dash(struct editor *editor, size_t first, size_t end)
{
    replace(editor, first, first, "- ");
    for (size_t at = first + 1; at < end; at++)
        if (strchr("\r\n", editor->text[at - 1]) && !strchr("\r\n", editor->text[at]))
            replace(editor, at, at, "  ");
}

static void append_lines(struct editor *editor, const struct yaml_node *node,
                         const struct yaml_edit *edit)
{
    const struct yaml_node *first = node->kind == NODE_MAP ? node->items[0].key : node->items;
    size_t line = start_of_line(editor, first->start);
    /* A dash may stand on a line of its own, above its item. */
    while (node->kind == NODE_LIST && line > 0 &&
           editor->text[line + spaces_at(editor, line)] != '-')
        line = start_of_line(editor, line - 1);
    size_t indent = spaces_at(editor, line);
    size_t end = end_of_block(editor, node);
    if (node->kind == NODE_MAP)
        add_dash(editor, line + indent, end);
    copy_until(editor, end);
    add_block_value(editor, edit, (int)indent);
}

static void edit_map(struct editor *editor, const struct yaml_node *map,
                     const struct yaml_edit *edit)
{
    for (const struct yaml_node *node = map->items; node < map->items + map->count; node++) {
        const struct yaml_edit *item = find_item(edit, node->key->text);
        if (!item)
            continue;
        if (item->value)
            replace_scalar(editor, node, item->value);
        else if (node->kind == NODE_NULL || node->kind == NODE_SCALAR)
            fill_null(editor, node, map->flow, item);
        else if (item->appended.count)
            (node->flow ? append_in_brackets : append_lines)(editor, node, item);
        else if (node->kind == NODE_MAP)
            edit_map(editor, node, item);
    }
    add_missing(editor, map, edit);
}

static int find_indent_step(const struct yaml_tree *tree)
{
    const struct yaml_node *root = &tree->root;
    for (const struct yaml_node *node = root->items; node < root->items + root->count; node++)
        if (node->kind == NODE_MAP && !node->flow)
            return indent_of(tree->text, node->items) - indent_of(tree->text, node);
    return 2;
}

void yaml_edit_apply(const struct yaml_edit *edit, const struct yaml_tree *tree, struct buffer *out)
{
    const char *first_end = tree->text + strcspn(tree->text, "\r\n");
    struct editor editor = {.text = tree->text,
                            .out = out,
                            .line_end =
                                *first_end != '\r' ? "\n" : (first_end[1] == '\n' ? "\r\n" : "\r"),
                            .indent_step = find_indent_step(tree)};
    edit_map(&editor, &tree->root, edit);
    copy_until(&editor, tree->length);
}
