#ifndef ORRERY_TRANSLATOR_WEIGHTS_H
#define ORRERY_TRANSLATOR_WEIGHTS_H

#include "runtime/loader/loader.h"

/* The copies of a module then share one table of weights. */
void weights_use_loader(const loader_t *linked);

#endif
