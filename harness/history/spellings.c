#include "history/spellings.h"

#include <string.h>

#include "base/text.h"
#include "history/state.h"

void spellings_release(struct spellings *spellings)
{
    id_map_release(&spellings->newest);
    id_map_release(&spellings->asked);
}

static uint64_t folded_hash(const char *name, struct arena *arena)
{
    return text_hash(name_folded(name, arena), strlen(name));
}

static struct spelling *add(struct spellings *spellings, const char *name, struct arena *arena)
{
    uint64_t hash = folded_hash(name, arena);
    struct spelling *spelling = arena_calloc(arena, 1, sizeof *spelling);
    *spelling = (struct spelling){.text = arena_strdup(arena, name),
                                  .older = id_map_find(&spellings->newest, hash),
                                  .is_new = spellings->is_read};
    id_map_put(&spellings->newest, hash, spelling);
    return spelling;
}

static const struct spelling *find(struct spellings *spellings, struct database *db,
                                   const char *sql, const char *name)
{
    if (!spellings->is_read) {
        database_query(db, sql, NULL);
        while (database_step(db))
            add(spellings, column_text(db, 0, NULL), &db->arena);
        spellings->is_read = true;
    }
    name = name ? name : "";
    uint64_t hash = text_hash(name, strlen(name));
    struct spelling *newest = id_map_find(&spellings->asked, hash);
    if (newest)
        return newest;
    newest = id_map_find(&spellings->newest, folded_hash(name, &db->arena));
    if (!newest || (newest->is_new && spellings->keeps_new))
        newest = add(spellings, name, &db->arena);
    id_map_put(&spellings->asked, hash, newest);
    return newest;
}

const struct spelling *title_spellings(struct history *history, const char *title)
{
    return find(&history->titles, &history->db,
                "SELECT title FROM series GROUP BY title ORDER BY min(id)", title);
}

const struct spelling *device_spellings(struct history *history, const char *device)
{
    return find(&history->devices, &history->db,
                "SELECT device FROM series GROUP BY device ORDER BY min(id)", device);
}

void history_keep_spellings(struct history *history)
{
    history->titles.keeps_new = history->devices.keeps_new = true;
}

const char *spelling_to_store(const struct spelling *newest, const char *name)
{
    for (const struct spelling *spelling = newest->older; spelling; spelling = spelling->older)
        if (text_equal(spelling->text, name))
            return name;
    return newest->text;
}
