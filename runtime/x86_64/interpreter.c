/* A program is linked as a shared object, so that each rank can load a copy. This section lets the
 * kernel start it too. */
#include "runtime/x86_64/abi.h"

__attribute__((used, section(".interp"))) static const char interpreter[] = ELF_INTERPRETER;
