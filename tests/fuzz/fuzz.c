#include "tests/fuzz/fuzz.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

const char *fuzz_file(const char *bytes, size_t size)
{
    static int file = -1;
    file = file >= 0 ? file : memfd_create("input", MFD_CLOEXEC);
    if (ftruncate(file, 0) != 0 || pwrite(file, bytes, size, 0) != (ssize_t)size) {
        g_error("cannot make a file in memory");
    }
    const char *path = arena_printf("/proc/self/fd/%d", file);
    source_forget(path);
    return path;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* GLib only warns of a broken precondition, or of an error that is set twice. */
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_autoptr(GString) bytes = g_string_new_len((const char *)data, (gssize)size);
    fuzz_one(bytes->str, size);
    return 0;
}
