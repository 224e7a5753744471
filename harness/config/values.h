#ifndef GFXBUDGET_CONFIG_VALUES_H
#define GFXBUDGET_CONFIG_VALUES_H

#include "config/keys.h"

/* The key types that read a single value, each with the type of its field. */
extern const struct key_type key_text;        /* const char * */
extern const struct key_type key_texts;       /* struct text_list, from one text or a list */
extern const struct key_type key_path;        /* const char *, resolved against the file's folder */
extern const struct key_type key_web_address; /* const char *, http(s) and with no final slash */
extern const struct key_type key_integer;     /* int */
extern const struct key_type key_quantity;    /* double */
extern const struct key_type key_flag;        /* bool */
extern const struct key_type key_choice;      /* an enum, as the index of the choice */
extern const struct key_type key_date;        /* struct optional */

/* The members and the shorthand of a size in pixels, whose field is two ints: width and height. */
extern const struct key size_keys[], size_text_key;

/* What key_web_address does with a scalar. It refuses credentials, a query and a fragment. */
bool web_address_read(const struct yaml_node *node, const char **url,
                      const struct key_reading *reading);

/* For the globs that key_texts has read: none allow everything, and NULL matches no glob. */
bool globs_allow(const struct text_list *globs, const char *text);

#endif
