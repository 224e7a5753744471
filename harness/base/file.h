#ifndef GFXBUDGET_BASE_FILE_H
#define GFXBUDGET_BASE_FILE_H

#include <stdio.h>

#include "base/arena.h"

/* Makes a file's contents as they are written. After a failure, errno says why. */
struct file_writer {
    bool (*write)(FILE *file, const void *context);
    const void *context;
};

/* Appends the whole file to `out`; a file over `limit` bytes is refused. */
bool file_read(const char *path, size_t limit, struct buffer *out, struct error *err);
/* Gives the number of bytes read, which is 0 for a file that cannot be read. */
size_t file_read_start(const char *path, void *bytes, size_t capacity);
/* Writes aside, syncs and renames, so that nobody sees half a file. "-" is standard output. */
bool file_write(const char *path, const void *bytes, size_t length, struct error *err);
/* The same for contents that are too large to hold. */
bool file_write_by(const char *path, struct file_writer writer, struct error *err);
/* The same for a buffer, which it releases. */
bool file_write_and_release(struct buffer *text, const char *path, struct error *err);

bool file_exists(const char *path);

bool folder_exists(const char *path);
/* Creates the folder and its parents, and proves that it can be written. */
bool folder_create(const char *path, struct error *err);
/* The names in a folder, sorted, without "." and "..". */
bool folder_list(const char *path, struct arena *arena, struct text_list *names, struct error *err);
/* Removes a file or a whole folder, following no link. A missing one is no error. */
bool path_remove(const char *path, struct error *err);

/* An absolute `name` stands alone. */
const char *path_join(struct arena *arena, const char *folder, const char *name);
/* "a/b.yaml" gives "a", and "b.yaml" gives ".". */
const char *path_folder(struct arena *arena, const char *path);
/* The way from the folder to a file inside it, or NULL for a file that is not there. */
const char *path_within(const char *path, const char *folder, struct arena *arena);
/* The last part without its extensions for format and packing: "x/a.b.csv.gz" gives "a.b". */
const char *path_stem(struct arena *arena, const char *path);
/* Where a file that is built or installed with this program is, or else ought to be. */
const char *path_beside_program(struct arena *arena, const char *name);
/* A short file name that is safe everywhere and differs for different texts. */
const char *path_safe_name(struct arena *arena, const char *text);

#endif
