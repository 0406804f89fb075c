/* It is read from /proc/self/maps, a region at a time. */
#include "runtime/translator/internal.h"

#include "models/hardware/core/model/reuse.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MOST_REGIONS = 1024,
    LONGEST_LINE = 8192
};

/* In a sanitized build, it replaces malloc().
 * NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*) */
__attribute__((weak)) void __asan_init(void);

static code_region_t regions[MOST_REGIONS];
static int region_count;

/* The C library's getenv(), whose work grows with the user's environment. */
static code_region_t own_getenv;

void code_map_init(void)
{
    Dl_info info;
    const Elf64_Sym *symbol = NULL;
    void *function = dlsym(RTLD_NEXT, "getenv");
    if (dladdr1(function, &info, (void **)&symbol, RTLD_DL_SYMENT) != 0 && symbol != NULL) {
        own_getenv = (code_region_t){(uintptr_t)function, (uintptr_t)function + symbol->st_size,
                                     .is_free = true};
    }
}

static bool holds(const code_region_t *region, uintptr_t address)
{
    return address >= region->start && address < region->end;
}

/* The emulator's work is not the program's, and neither is that of its libraries. */
static bool is_free(const code_region_t *region)
{
    const Elf64_Ehdr *linker = (const Elf64_Ehdr *)getauxval(AT_BASE); /* NOLINT(*-int-to-ptr) */
    return reuse_is_common(region->start) || holds(region, (uintptr_t)code_map_find) ||
           holds(region, (uintptr_t)__asan_init) ||
           (linker != NULL && holds(region, (uintptr_t)linker + linker->e_entry));
}

/* A line is like "7f00-7f10 r-xp". Returns false for one that lies below the address. */
static bool read_line(char *line, uintptr_t address, code_region_t *found)
{
    code_region_t region = {.start = strtoull(line, &line, 16)};
    region.end = strtoull(line + 1, &line, 16);
    region.is_volatile = line[2] == 'w' || line[4] == 's';
    region.is_free = is_free(&region);
    if (holds(&region, address) && line[3] == 'x') {
        *found = region;
    }
    return region.end > address;
}

static code_region_t read_region(uintptr_t address)
{
    code_region_t found = {0};
    long file = syscall(SYS_open, "/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        translator_host.fail("cannot read /proc/self/maps to find the program's code; mount /proc, "
                             "or raise 'ulimit -n'");
    }
    char text[2 * LONGEST_LINE];
    size_t kept = 0;
    bool is_done = false;
    for (long got = 0;
         !is_done && (got = syscall(SYS_read, file, text + kept, LONGEST_LINE)) > 0;) {
        char *line = text;
        char *end = text + kept + got;
        for (char *stop = NULL;
             !is_done && (stop = memchr(line, '\n', (size_t)(end - line))) != NULL;
             line = stop + 1) {
            is_done = read_line(line, address, &found);
        }
        kept = (size_t)(end - line) % LONGEST_LINE;
        memmove(text, line, kept);
    }
    syscall(SYS_close, file);
    return found;
}

const code_region_t *code_map_find(uintptr_t address)
{
    if (holds(&own_getenv, address)) {
        return &own_getenv;
    }
    for (int i = 0; i < region_count; i++) {
        if (holds(&regions[i], address)) {
            return &regions[i];
        }
    }
    if (region_count == MOST_REGIONS) {
        traces_drop(0, UINTPTR_MAX);
    }
    regions[region_count] = read_region(address);
    return regions[region_count].end != 0 ? &regions[region_count++] : NULL;
}

/* What is left of a region stays, since its traces do. */
bool code_map_drop(uintptr_t start, uintptr_t end)
{
    bool has_any = false;
    for (int i = region_count; i-- > 0;) {
        code_region_t *region = &regions[i];
        if (region->start < end && start < region->end) {
            has_any = true;
            code_region_t upper = *region;
            upper.start = end;
            region->end = start;
            if (region->start >= region->end) {
                *region = regions[--region_count];
            }
            if (upper.start < upper.end && region_count < MOST_REGIONS) {
                regions[region_count++] = upper;
            }
        }
    }
    return has_any;
}
