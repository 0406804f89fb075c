#include "study/section.h"

#include "support/arena.h"
#include "support/list.h"

section_t *section_add(GPtrArray *sections, const char *experiment, const char *heading)
{
    section_t *section = ARENA_MAKE(section_t, .experiment = experiment, .heading = heading,
                                    .finding = "", .method = "");
    list_add(sections, section);
    return section;
}
