/* The memory of the copies. Those after the first lie side by side, each laid out as the template.
 * A module takes two memory maps in each: one for its code and constants, and one for its data.
 * Large data takes a third, through which copies share the pages that they do not write. */
#include "runtime/loader/internal.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define FRESH_MEMORY (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

enum {
    MOST_BYTES_COPIED = 256 << 10
};

char *loader_base(const module_t *module, int copy)
{
    const loader_t *loader = module->loader;
    if (copy == 0) {
        return module->linked;
    }
    return loader->later_copies + (size_t)(copy - 1) * loader->copy_bytes + module->offset;
}

location_t loader_locate(const void *address)
{
    FOR_EACH_LOADER (loader) {
        size_t distance = (uintptr_t)address - (uintptr_t)loader->later_copies;
        bool is_later = distance < loader->copy_bytes * (size_t)(loader->copies - 1);
        int copy = is_later ? (int)(distance / loader->copy_bytes) + 1 : 0;
        FOR_EACH_MODULE (module, loader) {
            size_t offset = (uintptr_t)address - (uintptr_t)loader_base(module, copy);
            if (offset < module->bytes) {
                return (location_t){copy, module, offset};
            }
        }
    }
    return (location_t){0};
}

void *loader_translate(int copy, const void *address)
{
    location_t at = loader_locate(address);
    return at.module != NULL ? loader_base(at.module, copy) + at.offset : (void *)address;
}

/* Returns the alignment that a copy needs. */
static size_t lay_out(loader_t *loader)
{
    size_t alignment = (size_t)getpagesize();
    size_t bytes = 0;
    FOR_EACH_MODULE (module, loader) {
        FOR_EACH_SEGMENT (segment, module, PT_LOAD) {
            alignment = MAX(alignment, segment->p_align);
            bytes = ROUND_UP(bytes, MAX(segment->p_align, 1));
        }
        module->offset = bytes;
        bytes += module->bytes;
    }
    loader->copy_bytes = ROUND_UP(bytes, alignment);
    return alignment;
}

static bool is_mapped_data(const Elf64_Phdr *segment)
{
    return (segment->p_flags & PF_W) != 0 && segment->p_filesz > MOST_BYTES_COPIED;
}

static void copy_data(const loader_t *loader, int copy, const module_t *module)
{
    FOR_EACH_SEGMENT (segment, module, PT_LOAD) {
        if ((segment->p_flags & PF_W) != 0 && !is_mapped_data(segment)) {
            memcpy(loader_base(module, copy) + segment->p_vaddr,
                   loader->template + module->offset + segment->p_vaddr, segment->p_filesz);
        }
    }
}

/* Read-only segments that follow each other become one map. Small data is anonymous memory. */
static bool map_module(const module_t *module, int copy, int file)
{
    size_t page = (size_t)getpagesize();
    char *base = loader_base(module, copy);
    int protection = PROT_READ | PROT_EXEC | (module->has_text_relocations ? PROT_WRITE : 0);
    size_t start = 0;
    FOR_EACH_SEGMENT (segment, module, PT_LOAD) {
        size_t first = segment->p_vaddr / page * page;
        size_t end = ROUND_UP(segment->p_vaddr + segment->p_memsz, page);
        const Elf64_Phdr *next = segment + 1;
        bool goes_on = next < module->segments + module->segment_count && next->p_type == PT_LOAD &&
                       (next->p_flags & PF_W) == 0;
        bool is_done = true;
        if (is_mapped_data(segment)) {
            is_done = mmap(base + first, segment->p_vaddr + segment->p_filesz - first,
                           PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file,
                           (off_t)(module->offset + first)) != MAP_FAILED;
        }
        if ((segment->p_flags & PF_W) != 0) {
            is_done =
                is_done && ((segment->p_flags & PF_X) == 0 ||
                            mprotect(base + first, end - first, protection | PROT_WRITE) == 0);
            start = end;
        } else if (!goes_on) {
            is_done = mmap(base + start, end - start, protection, MAP_PRIVATE | MAP_FIXED, file,
                           (off_t)(module->offset + start)) != MAP_FAILED;
        }
        if (!is_done) {
            return false;
        }
    }
    return true;
}

/* The dynamic linker may read copy 0 at any time, so it gets its data back at once. */
static bool make_template(loader_t *loader, int file)
{
    if (file < 0 || ftruncate(file, (off_t)loader->copy_bytes) != 0) {
        return false;
    }
    loader->template = mmap(NULL, loader->copy_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (loader->template == MAP_FAILED) {
        return false;
    }
    FOR_EACH_MODULE (module, loader) {
        FOR_EACH_SEGMENT (segment, module, PT_LOAD) {
            if (pwrite(file, module->linked + segment->p_vaddr, segment->p_filesz,
                       (off_t)(module->offset + segment->p_vaddr)) != (ssize_t)segment->p_filesz) {
                return false;
            }
        }
        if (mmap(module->linked, module->bytes, PROT_READ | PROT_WRITE, FRESH_MEMORY | MAP_FIXED,
                 -1, 0) == MAP_FAILED ||
            !map_module(module, 0, file)) {
            return false;
        }
        copy_data(loader, 0, module);
    }
    return true;
}

bool copies_map(loader_t *loader, GError **error)
{
    size_t alignment = lay_out(loader);
    size_t bytes = loader->copy_bytes * (size_t)(loader->copies - 1) + alignment;
    int file = memfd_create("orrery-template", MFD_CLOEXEC);
    char *room = mmap(NULL, bytes, PROT_READ | PROT_WRITE, FRESH_MEMORY, -1, 0);
    bool is_mapped = room != MAP_FAILED && make_template(loader, file);
    loader->later_copies = is_mapped ? room + -(uintptr_t)room % alignment : NULL;
    for (int copy = 1; is_mapped && copy < loader->copies; copy++) {
        FOR_EACH_MODULE (module, loader) {
            is_mapped = is_mapped && map_module(module, copy, file);
        }
    }
    int cause = errno;
    close(file);
    if (!is_mapped) {
        munmap(room, bytes); /* so that there is memory for the message */
        return LOADER_FAIL(error, LOADER_ERROR_MAPPING, "%s", g_strerror(cause));
    }
    return true;
}

void loader_relocate(const loader_t *loader, int copy)
{
    FOR_EACH_MODULE (module, loader) {
        copy_data(loader, copy, module);
    }
    fixups_apply(loader, copy);
    variables_copy(loader, copy);
    tls_start(loader, copy);
    loader->is_relocated[copy] = true;
}
