/* A platform file, as far as the copy that SimGrid is given. */
#include "config/platform/machine.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(const char *bytes, size_t size)
{
    g_autoptr(GError) error = NULL;
    const char *text = source_read(fuzz_file(bytes, size), PLACE_NONE, &error);
    machine_t machine = {.platform = text != NULL ? platform_parse(text, "p.xml", &error) : NULL,
                         .ranks = 3,
                         .ppn = 2,
                         .changes = arena_list()};
    bool is_valid = machine.platform != NULL && machine_resolve(&machine, &error);
    g_assert(is_valid == (error == NULL));
    if (is_valid) {
        g_autofree char *xml = machine_write_xml(&machine, true);
        g_assert(element_read(xml, "copy.xml", NULL) != NULL);
        g_free(machine_write_hosts(&machine));
    }
}
