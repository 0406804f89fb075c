#include "support/install.h"

#include "support/files.h"

const char *install_path(const char *relative)
{
    static const char *prefix;
    if (prefix == NULL) {
        g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
        prefix = path_absolute(path_join(program != NULL ? program : "bin/orrery", "../.."));
    }
    return path_join(prefix, relative);
}
