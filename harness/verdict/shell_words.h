#ifndef GFXBUDGET_VERDICT_SHELL_WORDS_H
#define GFXBUDGET_VERDICT_SHELL_WORDS_H

#include "base/buffer.h"

/* For commands that a report offers to paste. A word is quoted only where a shell needs that. */

/* Each starts with a space. */
void shell_add_word(struct buffer *out, const char *word);
/* Adds nothing for a NULL value. */
void shell_add_flag(struct buffer *out, const char *flag, const char *value);

#endif
