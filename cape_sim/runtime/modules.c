#include "cape_sim/runtime/modules.h"

#include "cape_sim/link.h"

#include <string.h>

typedef struct visit {
    Elf64_Word type;
    bool of_system;
    part_visitor_t visit;
    void *data;
} visit_t;

typedef struct span {
    uintptr_t start, bytes;
} span_t;

typedef struct spans {
    int count;
    span_t items[LINK_MOST_SEGMENTS];
} spans_t;

static spans_t first_thread_private;

static bool is_system(const char *path)
{
    static const char *const names[] = {"libc.so",           "libm.so",     "ld-linux",
                                        "linux-vdso.",       "libgcc_s.so", "libgomp.so",
                                        "liborrery_cape.so", "libZydis.so", "libZycore.so"};
    const char *name = strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strncmp(name, names[i], strlen(names[i])) == 0) {
            return true;
        }
    }
    return false;
}

static int visit_module(struct dl_phdr_info *module, size_t size, void *data)
{
    const visit_t *visit = data;
    (void)size;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        if (module->dlpi_phdr[i].p_type == visit->type &&
            is_system(module->dlpi_name) == visit->of_system) {
            visit->visit(module, &module->dlpi_phdr[i], visit->data);
        }
    }
    return 0;
}

void modules_visit_parts(Elf64_Word type, part_visitor_t visit, void *data)
{
    dl_iterate_phdr(visit_module, &(visit_t){type, false, visit, data});
}

static void add_span(spans_t *spans, uintptr_t start, uintptr_t bytes)
{
    if (spans->count < LINK_MOST_SEGMENTS) {
        spans->items[spans->count++] = (span_t){start, bytes};
    }
}

static void add_code(const struct dl_phdr_info *module, const Elf64_Phdr *part, void *spans)
{
    if ((part->p_flags & PF_X) != 0) {
        add_span(spans, module->dlpi_addr + part->p_vaddr, part->p_memsz);
    }
}

bool modules_is_system_code(const void *address)
{
    static spans_t code;
    if (code.count == 0) {
        dl_iterate_phdr(visit_module, &(visit_t){PT_LOAD, true, add_code, &code});
    }
    for (int i = 0; i < code.count; i++) {
        if ((uintptr_t)address - code.items[i].start < code.items[i].bytes) {
            return true;
        }
    }
    return false;
}

/* A library that is loaded later has no block until a thread uses it. */
static void add_private(const struct dl_phdr_info *module, const Elf64_Phdr *part, void *spans)
{
    add_span(spans, (uintptr_t)module->dlpi_tls_data, part->p_memsz);
}

static spans_t own_private(void)
{
    spans_t spans = {0};
    modules_visit_parts(PT_TLS, add_private, &spans);
    return spans;
}

/* Without `memory` it only adds up. */
static size_t copy_private(spans_t spans, char *memory, bool is_load)
{
    size_t bytes = 0;
    for (int i = 0; i < spans.count; i++) {
        char *block = (char *)spans.items[i].start; /* NOLINT(performance-no-int-to-ptr) */
        if (memory != NULL && block != NULL) {
            memcpy(is_load ? block : memory + bytes, is_load ? memory + bytes : block,
                   spans.items[i].bytes);
        }
        bytes += spans.items[i].bytes;
    }
    return bytes;
}

size_t modules_private_bytes(void)
{
    return copy_private(own_private(), NULL, false);
}

void modules_save_private(void *memory)
{
    copy_private(own_private(), memory, false);
}

void modules_load_private(const void *memory)
{
    copy_private(own_private(), (char *)memory, true);
}

void modules_note_first_thread(void)
{
    first_thread_private = own_private();
}

void modules_load_private_of_first_thread(const void *memory)
{
    copy_private(first_thread_private, (char *)memory, true);
}

uint64_t modules_sum_private_of_first_thread(void)
{
    enum {
        MULTIPLIER = 1000003 /* odd, so that no change of one byte is lost */
    };
    uint64_t sum = 0;
    for (int i = 0; i < first_thread_private.count; i++) {
        span_t span = first_thread_private.items[i];
        const unsigned char *block = (void *)span.start; /* NOLINT(performance-no-int-to-ptr) */
        for (size_t at = 0; block != NULL && at < span.bytes; at++) {
            sum = sum * MULTIPLIER + block[at];
        }
    }
    return sum;
}
