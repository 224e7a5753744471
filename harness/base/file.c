#include "base/file.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

bool file_read(const char *path, size_t limit, struct buffer *out, struct error *err)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return error_errno(err, "cannot read '%s'", path);
    size_t start = out->length;
    char bytes[16 << 10];
    size_t length = 0;
    do {
        length = fread(bytes, 1, sizeof bytes, file);
        buffer_add(out, bytes, length);
    } while (length == sizeof bytes && out->length - start <= limit);

    bool ok = !ferror(file) || error_errno(err, "cannot read '%s'", path);
    fclose(file);
    if (ok && out->length - start > limit)
        return error_set(err, "'%s' is larger than the limit of %zu bytes", path, limit);
    return ok;
}

size_t file_read_start(const char *path, void *bytes, size_t capacity)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return 0;
    size_t length = fread(bytes, 1, capacity, file);
    fclose(file);
    return length;
}

/* Fails for a NULL file, and keeps the errno of the first failure. */
static bool write_and_close(FILE *file, struct file_writer writer)
{
    if (!file)
        return false;
    if (writer.write(file, writer.context))
        return fclose(file) == 0;
    int cause = errno;
    fclose(file);
    errno = cause;
    return false;
}

/* Unsynced, a file may be empty after a power cut, though its rename has reached the disk. */
static bool write_and_sync(FILE *file, struct file_writer writer)
{
    return writer.write(file, writer.context) && fflush(file) == 0 && fsync(fileno(file)) == 0;
}

static bool write_aside(const char *path, const struct stat *old, struct file_writer writer)
{
    /* Containers that share a folder have the same process ids, so the name is drawn by lot. */
    uint32_t random = 0;
    if (getrandom(&random, sizeof random, 0) != sizeof random)
        return false;
    char *aside = xasprintf("%s.%08" PRIx32 ".tmp", path, random);
    FILE *file = fopen(aside, "wbxe");
    if (file && old)
        fchmod(fileno(file), old->st_mode & 0777);
    bool ok = file && write_and_sync(file, writer) && rename(aside, path) == 0;
    int cause = errno;
    if (file)
        fclose(file);
    if (file && !ok)
        unlink(aside);
    free(aside);
    errno = cause;
    return ok;
}

bool file_write_by(const char *path, struct file_writer writer, struct error *err)
{
    if (strcmp(path, "-") == 0)
        return (writer.write(stdout, writer.context) && fflush(stdout) == 0) ||
               error_errno(err, "cannot write to standard output");

    struct stat old;
    bool exists = stat(path, &old) == 0;
    bool ok = false;
    if (exists && !S_ISREG(old.st_mode)) {
        /* A device or a pipe must not be replaced by a file. */
        ok = write_and_close(fopen(path, "wbe"), writer);
    } else {
        /* A link stays a link. */
        char *target = exists ? realpath(path, NULL) : NULL;
        ok = write_aside(target ? target : path, exists ? &old : NULL, writer);
        free(target);
    }
    return ok || error_errno(err, "cannot write '%s'", path);
}

struct bytes {
    const void *data;
    size_t length;
};

static bool write_bytes(FILE *file, const void *context)
{
    const struct bytes *bytes = context;
    return bytes->length == 0 || fwrite(bytes->data, 1, bytes->length, file) == bytes->length;
}

bool file_write(const char *path, const void *bytes, size_t length, struct error *err)
{
    return file_write_by(path, (struct file_writer){write_bytes, &(struct bytes){bytes, length}},
                         err);
}

bool file_write_and_release(struct buffer *text, const char *path, struct error *err)
{
    bool ok = file_write(path, buffer_text(text), text->length, err);
    buffer_release(text);
    return ok;
}

bool file_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool folder_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool folder_create(const char *path, struct error *err)
{
    if (!*path)
        return error_set(err, "a folder's name cannot be empty");
    char *probe = xasprintf("%s/.probe-XXXXXX", path);
    bool ok = true;
    for (char *slash = strchr(probe + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        ok = mkdir(probe, 0777) == 0 || errno == EEXIST || folder_exists(probe);
        *slash = '/';
    }
    /* access() says yes to root, and knows nothing of a full disk. */
    int descriptor = ok ? mkostemp(probe, O_CLOEXEC) : -1;
    struct file_writer line = {write_bytes, &(struct bytes){"\n", 1}};
    ok = (descriptor >= 0 && write_and_close(fdopen(descriptor, "wb"), line)) ||
         error_errno(err, "cannot write to the folder '%s'", path);
    if (descriptor >= 0)
        unlink(probe);
    free(probe);
    return ok;
}

bool folder_list(const char *path, struct arena *arena, struct text_list *names, struct error *err)
{
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0)
        return error_errno(err, "cannot read the folder '%s'", path);
    for (int i = 0; i < count; i++) {
        if (strcmp(entries[i]->d_name, ".") != 0 && strcmp(entries[i]->d_name, "..") != 0)
            text_list_add(names, arena, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

bool path_remove(const char *path, struct error *err)
{
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
           error_errno(err, "cannot remove '%s'", path);
}

const char *path_join(struct arena *arena, const char *folder, const char *name)
{
    if (name[0] == '/' || strcmp(folder, ".") == 0)
        return arena_strdup(arena, name);
    return arena_printf(arena, "%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", name);
}

const char *path_folder(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return arena_strndup(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

const char *path_stem(struct arena *arena, const char *path)
{
    char *copy = arena_strdup(arena, path);
    for (size_t length = strlen(copy); length > 1 && copy[length - 1] == '/';)
        copy[--length] = '\0';
    char *slash = strrchr(copy, '/');
    char *stem = slash && slash[1] ? slash + 1 : copy;

    char *dot = *stem ? strrchr(stem + 1, '.') : NULL;
    if (!dot)
        return stem;
    bool gzipped = strcasecmp(dot, ".gz") == 0;
    bool zipped = strcasecmp(dot, ".zip") == 0;
    *dot = '\0';
    dot = strrchr(stem + 1, '.');
    if (dot && (gzipped || (zipped && strcasecmp(dot, ".apc") == 0)))
        *dot = '\0';
    return stem;
}

const char *path_beside_program(struct arena *arena, const char *name)
{
    char *self = realpath("/proc/self/exe", NULL);
    const char *folder = path_folder(arena, self ? self : "");
    free(self);
    const char *built = path_join(arena, folder, name);
    return file_exists(built) ? built
                              : arena_printf(arena, "%s/../libexec/gfxbudget/%s", folder, name);
}

const char *path_safe_name(struct arena *arena, const char *text)
{
    enum { LONGEST = 48 };
    char *name = arena_strndup(arena, text, strnlen(text, LONGEST));
    /* Lower case only, since artifacts get unpacked on file systems that ignore case. */
    for (char *at = name; *at; at++) {
        *at = (char)tolower((unsigned char)*at);
        if (!isalnum((unsigned char)*at) && (*at != '-' || at == name))
            *at = '_';
    }
    if (*name && strcmp(name, text) == 0)
        return name;
    return arena_printf(arena, "%s.%08" PRIx32, *name ? name : "_",
                        (uint32_t)text_hash(text, strlen(text)));
}

const char *path_within(const char *path, const char *folder, struct arena *arena)
{
    char *root = realpath(folder, NULL);
    char *file = realpath(path, NULL);
    bool inside = root && file && text_starts_with(file, root) && file[strlen(root)] == '/';
    const char *way = inside ? arena_strdup(arena, file + strlen(root) + 1) : NULL;
    free(root);
    free(file);
    return way;
}
