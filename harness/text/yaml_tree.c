#include "text/yaml_tree.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <yaml.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "text/decoder.h"

/* Parsing */

/* Text copied from a web page brings these along. */
#define NO_BREAK_SPACE "\xC2\xA0"

struct builder {
    yaml_parser_t parser;
    yaml_event_t event; /* the one in hand */
    const struct yaml_tree *tree;
    const char *name;
    size_t node_count;
    /* libyaml counts characters. This pair ties a count to a byte, and follows the marks. */
    size_t character;
    size_t byte;
    struct arena *arena;
    struct error *err;
};

static struct position position_of_mark(const struct builder *builder, yaml_mark_t mark)
{
    return (struct position){builder->name, (int)mark.line + 1, (int)mark.column + 1};
}

/* A column is a character. */
static struct position position_of_byte(const char *name, const char *text, size_t offset)
{
    struct position position = {name, 1, 1};
    for (size_t i = 0; i < offset; i++) {
        if (text[i] == '\n')
            position = (struct position){name, position.line + 1, 1};
        else
            position.column += (text[i] & 0xC0) != 0x80;
    }
    return position;
}

static size_t byte_of_mark(struct builder *builder, yaml_mark_t mark)
{
    const char *text = builder->tree->text;
    for (; builder->character < mark.index && text[builder->byte]; builder->character++)
        while ((text[++builder->byte] & 0xC0) == 0x80)
            continue;
    for (; builder->character > mark.index; builder->character--)
        while ((text[--builder->byte] & 0xC0) == 0x80)
            continue;
    return builder->byte;
}

static const char *syntax_hint(struct builder *builder)
{
    const yaml_parser_t *parser = &builder->parser;
    const char *at = builder->tree->text + byte_of_mark(builder, parser->problem_mark);
    if (*at == '\t')
        return "; indent with spaces, not tabs";
    if (text_starts_with(at, "```"))
        return "; remove the Markdown fence";
    if (strstr(builder->tree->text, ":" NO_BREAK_SPACE))
        return "; a colon is followed by a no-break space, which YAML does not take for a space";
    if (parser->context && strstr(parser->context, "alias"))
        return "; put a name that starts with * in quotes";
    if (strstr(parser->problem, "cannot start any token"))
        return "; put the value in quotes";
    if (strstr(parser->problem, "mapping values"))
        return "; check the indentation, and put text that holds ': ' in quotes";
    return "";
}

static bool refuse_syntax(struct builder *builder)
{
    const yaml_parser_t *parser = &builder->parser;
    if (!parser->problem)
        return error_at(builder->err, (struct position){.file = builder->name}, "out of memory");
    if (parser->error == YAML_READER_ERROR)
        return error_at(
            builder->err,
            position_of_byte(builder->name, builder->tree->text, parser->problem_offset),
            "%s: save the file as UTF-8 text", parser->problem);
    const char *context = "";
    if (parser->context && parser->context_mark.line != parser->problem_mark.line)
        context = arena_printf(builder->arena, " %s from line %zu", parser->context,
                               parser->context_mark.line + 1);
    return error_at(builder->err, position_of_mark(builder, parser->problem_mark),
                    "bad YAML: %s%s%s", parser->problem, context, syntax_hint(builder));
}

static bool advance(struct builder *builder)
{
    yaml_event_delete(&builder->event);
    return yaml_parser_parse(&builder->parser, &builder->event) || refuse_syntax(builder);
}

static bool is_null_word(const char *text)
{
    return !*text || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0;
}

static bool build_scalar(struct builder *builder, struct yaml_node *node)
{
    const yaml_event_t *event = &builder->event;
    const char *tag = (const char *)event->data.scalar.tag;
    node->text = arena_strdup(builder->arena, (const char *)event->data.scalar.value);
    node->quoted = tag || event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    node->kind = !node->quoted && is_null_word(node->text) ? NODE_NULL : NODE_SCALAR;
    const char *after = builder->tree->text + node->end;
    node->cut_by_hash =
        !node->quoted && text_starts_with(after, " #") && isdigit((unsigned char)after[2]);
    if (tag && strcmp(tag, YAML_STR_TAG) != 0)
        return error_at(builder->err, node->position,
                        "tags are not supported: put text that starts with ! in quotes");
    return strlen(node->text) == event->data.scalar.length ||
           error_at(builder->err, node->position, "text cannot hold a NUL character");
}

static int by_text_then_place(const void *a, const void *b)
{
    const struct yaml_node *first = *(const struct yaml_node *const *)a;
    const struct yaml_node *second = *(const struct yaml_node *const *)b;
    int order = strcmp(first->text, second->text);
    return order ? order : (first->start > second->start) - (first->start < second->start);
}

static bool refuse_duplicates(const struct yaml_node *map, struct error *err)
{
    const struct yaml_node **keys = xcalloc(map->count + 1, sizeof *keys);
    for (size_t i = 0; i < map->count; i++)
        keys[i] = map->items[i].key;
    qsort(keys, map->count, sizeof *keys, by_text_then_place);
    bool ok = true;
    for (size_t i = 1; ok && i < map->count; i++)
        if (strcmp(keys[i - 1]->text, keys[i]->text) == 0)
            ok = error_at(err, keys[i]->position, "duplicate key '%s' (first on line %d)",
                          keys[i]->text, keys[i - 1]->position.line);
    free(keys);
    return ok;
}

static bool build_node(struct builder *builder, struct yaml_node *node, int depth);

static bool build_key(struct builder *builder, struct yaml_node *value, int depth)
{
    struct yaml_node *key = arena_calloc(builder->arena, 1, sizeof *key);
    value->key = key;
    if (!build_node(builder, key, depth))
        return false;
    if (key->kind == NODE_LIST || key->kind == NODE_MAP || !*key->text)
        return error_at(builder->err, key->position, "a key must be a name");
    if (!key->quoted && strcmp(key->text, "<<") == 0)
        return error_at(builder->err, key->position,
                        "merge keys are not supported: share budgets with 'extends'");
    if (!key->quoted && text_starts_with(key->text, NO_BREAK_SPACE))
        return error_at(builder->err, key->position, "indent with spaces, not no-break spaces");
    key->kind = NODE_SCALAR;
    return advance(builder);
}

static bool build_collection(struct builder *builder, struct yaml_node *node, int depth)
{
    const yaml_event_t *event = &builder->event;
    bool is_map = event->type == YAML_MAPPING_START_EVENT;
    node->kind = is_map ? NODE_MAP : NODE_LIST;
    node->flow = is_map ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                        : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    if (depth > YAML_DEEPEST)
        return error_at(builder->err, node->position, "nested deeper than the limit of %d levels",
                        YAML_DEEPEST);
    while (advance(builder)) {
        if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT) {
            size_t end = node->flow ? byte_of_mark(builder, event->end_mark) : 0;
            node->end = end > node->end ? end : node->end;
            return !is_map || refuse_duplicates(node, builder->err);
        }
        struct yaml_node *item = ARENA_PUSH(builder->arena, node->items, node->count);
        if ((is_map && !build_key(builder, item, depth + 1)) ||
            !build_node(builder, item, depth + 1))
            return false;
        node->end = item->end;
    }
    return false;
}

/* Starts at the node's first event and stops at its last. */
static bool build_node(struct builder *builder, struct yaml_node *node, int depth)
{
    const yaml_event_t *event = &builder->event;
    node->text = "";
    node->position = position_of_mark(builder, event->start_mark);
    node->start = byte_of_mark(builder, event->start_mark);
    node->end = byte_of_mark(builder, event->end_mark);
    if (++builder->node_count > YAML_MOST_NODES)
        return error_at(builder->err, node->position, "more than the limit of %d keys and values",
                        YAML_MOST_NODES);
    if (event->type == YAML_ALIAS_EVENT)
        return error_at(builder->err, node->position,
                        "aliases are not supported: share budgets with 'extends', or put the "
                        "pattern \"*%s\" in quotes",
                        (const char *)event->data.alias.anchor);
    if (event->type == YAML_SCALAR_EVENT)
        return build_scalar(builder, node);
    return build_collection(builder, node, depth);
}

/* Reads to the end, so that nothing is ignored. An empty document is a stray "---". */
static bool build_stream(struct builder *builder, struct yaml_node *root)
{
    while (advance(builder)) {
        if (builder->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (builder->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        struct yaml_node document = {0};
        if (!advance(builder) || !build_node(builder, &document, 1))
            return false;
        if (document.kind != NODE_NULL && root->kind != NODE_NULL)
            return error_at(builder->err, document.position,
                            "a second document: remove the '---' line, or split the file");
        if (document.kind != NODE_NULL)
            *root = document;
    }
    return false;
}

bool yaml_tree_parse(struct yaml_tree *tree, const char *name, const char *bytes, size_t length,
                     struct arena *arena, struct error *err)
{
    name = arena_strdup(arena, name);
    *tree = (struct yaml_tree){.root = {.text = "", .position = {name, 1, 1}},
                               .encoding = encoding_of(bytes, length)};
    /* libyaml reads UTF-16 itself, but then its marks could not be made offsets for editing. */
    struct buffer text = {0};
    size_t used = strlen(tree->encoding->bom);
    used += encoding_convert(tree->encoding->name, "UTF-8", bytes + used, length - used, &text);
    tree->length = text.length;
    tree->text = arena_take_text(arena, &text);
    if (used < length)
        return error_at(err, position_of_byte(name, tree->text, tree->length),
                        "malformed or cut-off UTF-16");
    if (*encoding_of(tree->text, tree->length)->bom)
        return error_at(err, tree->root.position,
                        "a second byte order mark: save the file as UTF-8");

    struct builder builder = {.tree = tree, .name = name, .arena = arena, .err = err};
    if (!yaml_parser_initialize(&builder.parser))
        return refuse_syntax(&builder);
    yaml_parser_set_input_string(&builder.parser, (const unsigned char *)tree->text, tree->length);
    bool ok = build_stream(&builder, &tree->root);
    yaml_event_delete(&builder.event);
    yaml_parser_delete(&builder.parser);
    return ok;
}

bool yaml_tree_load(struct yaml_tree *tree, const char *path, struct arena *arena,
                    struct error *err)
{
    struct buffer bytes = {0};
    bool ok = file_read(path, YAML_LARGEST_FILE, &bytes, err)
                  ? yaml_tree_parse(tree, path, buffer_text(&bytes), bytes.length, arena, err)
                  : error_usage(err, "%s", err->message);
    buffer_release(&bytes);
    return ok;
}

const struct yaml_node *yaml_member(const struct yaml_node *map, const char *key)
{
    for (size_t i = 0; map && map->kind == NODE_MAP && i < map->count; i++)
        if (strcmp(map->items[i].key->text, key) == 0)
            return &map->items[i];
    return NULL;
}

/* Writing */

bool yaml_tree_save(const struct yaml_tree *tree, const struct buffer *text, const char *path,
                    struct error *err)
{
    struct buffer bytes = {0};
    buffer_add_text(&bytes, tree->encoding->bom);
    size_t used = encoding_convert("UTF-8", tree->encoding->name, text->data, text->length, &bytes);
    bool ok = used == text->length ? file_write(path, bytes.data, bytes.length, err)
                                   : error_set(err, "cannot write '%s' as UTF-16", path);
    buffer_release(&bytes);
    return ok;
}

static bool may_stand_plain(const char *text)
{
    /* Other YAML readers, and so editors, take these for booleans. */
    static const char *const reserved[] = {"true", "false", "yes", "no", "on", "off"};
    for (size_t i = 0; i < ARRAY_LENGTH(reserved); i++)
        if (strcasecmp(text, reserved[i]) == 0)
            return false;
    for (const char *at = text; *at; at++)
        if (!isalnum((unsigned char)*at) && (at == text || !strchr(" _-./%+()", *at)))
            return false;
    return !is_null_word(text) && !text_ends_with(text, " ");
}

static void add_quoted(struct buffer *out, const char *text)
{
    buffer_add_char(out, '"');
    while (*text) {
        uint32_t point = text_next_code_point(&text);
        if (point == '"' || point == '\\')
            buffer_printf(out, "\\%c", (char)point);
        else if (point < 0x20 || (point >= 0x7F && point <= 0x9F) || point == 0x2028 ||
                 point == 0x2029 || point == 0xFEFF || point == 0xFFFE || point == 0xFFFF)
            buffer_printf(out, "\\u%04X", (unsigned)point);
        else
            text_add_code_point(out, point);
    }
    buffer_add_char(out, '"');
}

void yaml_add_scalar(struct buffer *out, const char *text)
{
    if (may_stand_plain(text))
        buffer_add_text(out, text);
    else
        add_quoted(out, text);
}

void yaml_add_text(struct buffer *out, const char *text)
{
    if (isalpha((unsigned char)text[0]) && text[1])
        yaml_add_scalar(out, text);
    else
        add_quoted(out, text);
}
