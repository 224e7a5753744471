#ifndef GFXBUDGET_BASE_VERSION_H
#define GFXBUDGET_BASE_VERSION_H

/* The Makefile reads this line to name the packages. */
#define GFXBUDGET_VERSION "0.2.0"

#endif
