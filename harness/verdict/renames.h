#ifndef GFXBUDGET_VERDICT_RENAMES_H
#define GFXBUDGET_VERDICT_RENAMES_H

#include "verdict/gating.h"

/* Notes each scene with too little history that began just as another one vanished. */
void renames_suggest(struct gating *gating);

#endif
