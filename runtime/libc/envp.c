/* The array lies in a file that is mapped and left untouched, so its first page enters this
 * process's page table only once a rank reads it. */
#include "runtime/libc/envp.h"

#include "runtime/binary/small_library.h"
#include "runtime/libc/common/variables.h"

#include <fcntl.h>
#include <glib.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static char **mapped;

char **envp_for_main(void)
{
    if (mapped == NULL) {
        size_t bytes = (g_strv_length(environ) + 1) * sizeof *environ;
        int file = memfd_create("orrery-envp", MFD_CLOEXEC);
        mapped = write(file, environ, bytes) == (ssize_t)bytes
                     ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0)
                     : MAP_FAILED;
        mapped = mapped != MAP_FAILED ? mapped : environ;
        close(file);
    }
    return mapped;
}

void envp_tell_if_read(void)
{
    uint64_t entry = 0;
    int table = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    off_t place = (off_t)((uintptr_t)mapped / (uintptr_t)getpagesize() * sizeof entry);
    if (pread(table, &entry, sizeof entry, place) != sizeof entry || entry >> 63 != 0) {
        variables_tell(EVERY_VARIABLE);
    }
    close(table);
}

void envp_drop_tls_room(void)
{
    const char *preloads = g_getenv("LD_PRELOAD");
    if (g_strcmp0(preloads, TLS_ROOM_LIBRARY) == 0) {
        g_unsetenv("LD_PRELOAD");
    } else if (preloads != NULL && g_str_has_prefix(preloads, TLS_ROOM_LIBRARY ":")) {
        g_setenv("LD_PRELOAD", preloads + strlen(TLS_ROOM_LIBRARY ":"), TRUE);
    }
}
