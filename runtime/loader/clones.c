/* All clones lie in one span of memory, and each has its modules at the same offsets. The linker
 * has resolved every symbol of the models, so a clone's data is theirs with the addresses moved. */
#include "runtime/loader/clones.h"

#include "models/hardware/core/cpu.h"
#include "runtime/libc/common/replace.h"
#include "runtime/loader/clone_threads.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PAGE_BYTES ((size_t)4096)

typedef struct part {
    original_t original;
    char *model;
    size_t offset;            /* in a clone */
    size_t code_bytes, bytes; /* what cannot be written comes first */
} part_t;

/* A word of a clone's data that differs from the model's. */
typedef struct fix {
    enum {
        FIX_ADDRESS, /* the value is an offset in the clone */
        FIX_MODULE,  /* it is the number of the part whose thread-local variables are meant */
        FIX_CONSTANT
    } kind;
    size_t at, value;
} fix_t;

static struct {
    part_t *parts;
    size_t part_count;
    GArray *fixes;
    char *start;
    size_t clone_bytes;
    int count, started;
} clones;

static size_t round_to_page(size_t bytes)
{
    return (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
}

/* The counter is Orrery's; other thread-local variables at fixed offsets need the linker's room. */
static void check_relocation(const Elf64_Rela *relocation, const char *symbol, void *can_copy)
{
    static const char *const need_linker[] = {"dlopen", "dlmopen", "dlsym", "dlvsym",
                                              "dladdr", "dladdr1", NULL};
    switch (ELF64_R_TYPE(relocation->r_info)) {
    case R_X86_64_NONE:
    case R_X86_64_RELATIVE:
    case R_X86_64_IRELATIVE:
    case R_X86_64_64:
    case R_X86_64_GLOB_DAT:
    case R_X86_64_JUMP_SLOT:
    case R_X86_64_DTPMOD64:
    case R_X86_64_DTPOFF64:
        *(bool *)can_copy &= !g_strv_contains(need_linker, symbol);
        break;
    default:
        *(bool *)can_copy &= strcmp(symbol, "orrery_work") == 0;
    }
}

/* Fortran's runtime lists the modules only to print a backtrace. */
bool clones_can_copy(const elf_image_t *image, const char *name)
{
    bool can_copy =
        elf_image_is_plainly_laid_out(image) &&
        (!elf_image_names(image, "dl_iterate_phdr") || g_str_has_prefix(name, "libgfortran"));
    elf_image_visit_relocations(image, check_relocation, &can_copy);
    return can_copy;
}

static const Elf64_Phdr *next_segment(const part_t *part, Elf64_Word type, const Elf64_Phdr *after)
{
    const struct dl_phdr_info *model = &part->original.model;
    for (const Elf64_Phdr *segment = after != NULL ? after + 1 : model->dlpi_phdr;
         segment < model->dlpi_phdr + model->dlpi_phnum; segment++) {
        if (segment->p_type == type) {
            return segment;
        }
    }
    return NULL;
}

#define FOR_EACH_LOADED(segment, part)                                                             \
    for (const Elf64_Phdr *segment = next_segment(part, PT_LOAD, NULL); (segment) != NULL;         \
         (segment) = next_segment(part, PT_LOAD, segment))
#define FOR_EACH_PART(part)                                                                        \
    for (part_t *part = clones.parts; (part) < clones.parts + clones.part_count; (part)++)

static void lay_out(part_t *part)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the linker gives only a number */
    part->model = (char *)part->original.model.dlpi_addr;
    FOR_EACH_LOADED (segment, part) {
        part->bytes = round_to_page(segment->p_vaddr + segment->p_memsz);
        part->code_bytes = (segment->p_flags & PF_W) == 0 ? part->bytes : part->code_bytes;
    }
    part->offset = clones.clone_bytes;
    clones.clone_bytes += part->bytes;
}

static const part_t *part_with_model_at(uintptr_t address)
{
    FOR_EACH_PART (part) {
        if (address - (uintptr_t)part->model < part->bytes) {
            return part;
        }
    }
    return NULL;
}

static void add_fix(const Elf64_Rela *relocation, const char *symbol, void *own_part)
{
    const part_t *own = own_part;
    fix_t fix = {FIX_CONSTANT, own->offset + relocation->r_offset, clone_threads_replace(symbol)};
    size_t type = ELF64_R_TYPE(relocation->r_info);
    uintptr_t word = 0;
    memcpy(&word, own->model + relocation->r_offset, sizeof word);
    /* An addend may lead out of the module that the symbol is in. */
    const part_t *target = type == R_X86_64_RELATIVE ? own
                           : type == R_X86_64_64
                               ? part_with_model_at(word - (uintptr_t)relocation->r_addend)
                               : part_with_model_at(word);
    if (target != NULL) {
        fix = (fix_t){FIX_ADDRESS, fix.at, target->offset + (word - (uintptr_t)target->model)};
    }
    FOR_EACH_PART (part) {
        if (type == R_X86_64_DTPMOD64 && word == part->original.model.dlpi_tls_modid) {
            fix = (fix_t){FIX_MODULE, fix.at, (size_t)(part - clones.parts)};
        }
    }
    if (fix.kind != FIX_CONSTANT || fix.value != 0) {
        g_array_append_val(clones.fixes, fix);
    }
}

/* A file with the code of all parts at their offsets; -1 on failure. */
static int write_code(void)
{
    int file = memfd_create("orrery-clones", MFD_CLOEXEC);
    bool is_written = file >= 0 && ftruncate(file, (off_t)clones.clone_bytes) == 0;
    FOR_EACH_PART (part) {
        FOR_EACH_LOADED (segment, part) {
            is_written =
                is_written &&
                ((segment->p_flags & PF_W) != 0 ||
                 pwrite(file, part->original.code + segment->p_vaddr, segment->p_memsz,
                        (off_t)(part->offset + segment->p_vaddr)) == (ssize_t)segment->p_memsz);
        }
    }
    return is_written ? file : -1;
}

static char *start_of(int clone)
{
    return clones.start + (size_t)clone * clones.clone_bytes;
}

static bool map_code(int clone, int file)
{
    FOR_EACH_PART (part) {
        if (mmap(start_of(clone) + part->offset, part->code_bytes, PROT_READ | PROT_EXEC,
                 MAP_PRIVATE | MAP_FIXED, file, (off_t)part->offset) == MAP_FAILED) {
            return false;
        }
    }
    return true;
}

typedef void hook_t(int argc, char **argv, char **environment);

static void call_hook(const char *address, char **argv)
{
    hook_t *hook = NULL;
    memcpy(&hook, &address, sizeof hook);
    hook((int)g_strv_length(argv), argv, environ);
}

/* As the linker does for its own copies, when the whole process exits. */
static void run_destructors(void)
{
    for (int clone = 0; clone < clones.started; clone++) {
        for (size_t i = clones.part_count; i-- > 0;) {
            char *base = start_of(clone) + clones.parts[i].offset;
            const elf_calls_t *calls = &clones.parts[i].original.hooks.destructors;
            for (size_t j = calls->count; j-- > 0;) {
                call_hook(((char **)(void *)(base + calls->array))[j], (char *[]){NULL});
            }
            if (calls->function != 0) {
                call_hook(base + calls->function, (char *[]){NULL});
            }
        }
    }
}

int clones_map(const original_t *originals, size_t module_count, int count)
{
    clones.parts = g_new0(part_t, module_count);
    clones.part_count = module_count;
    clones.fixes = g_array_new(FALSE, FALSE, sizeof(fix_t));
    FOR_EACH_PART (part) {
        part->original = originals[part - clones.parts];
        lay_out(part);
    }
    FOR_EACH_PART (part) {
        elf_image_visit_relocations(part->original.image, add_fix, part);
    }
    size_t bytes = clones.clone_bytes * (size_t)count;
    int file = write_code();
    clones.start = file < 0 ? MAP_FAILED
                            : mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (clones.start == MAP_FAILED) {
        return 0;
    }
    for (int clone = 0; clone < count; clone++) {
        if (!map_code(clone, file)) {
            munmap(clones.start, bytes); /* so that there is room to word the failure */
            return clone;
        }
    }
    close(file);
    atexit(run_destructors);
    return clones.count = count;
}

static uintptr_t value_of(const fix_t *fix, char *start)
{
    if (fix->kind != FIX_MODULE) {
        return fix->value + (fix->kind == FIX_ADDRESS ? (uintptr_t)start : 0);
    }
    const part_t *part = &clones.parts[fix->value];
    const Elf64_Phdr *variables = next_segment(part, PT_TLS, NULL);
    return clone_threads_module(start + part->offset + variables->p_vaddr, variables);
}

void clone_start(int clone, char **argv)
{
    char *start = start_of(clone);
    FOR_EACH_PART (part) {
        FOR_EACH_LOADED (segment, part) {
            if ((segment->p_flags & PF_W) != 0) {
                memcpy(start + part->offset + segment->p_vaddr, part->model + segment->p_vaddr,
                       segment->p_filesz);
            }
        }
    }
    for (guint i = 0; i < clones.fixes->len; i++) {
        const fix_t *fix = &g_array_index(clones.fixes, fix_t, i);
        memcpy(start + fix->at, &(uintptr_t){value_of(fix, start)}, sizeof(uintptr_t));
    }
    clones.started = clone + 1;
    cpu_resume(true);
    FOR_EACH_PART (part) {
        char *base = start + part->offset;
        const elf_calls_t *calls = &part->original.hooks.constructors;
        if (calls->function != 0) {
            call_hook(base + calls->function, argv);
        }
        for (size_t i = 0; i < calls->count; i++) {
            call_hook(((char **)(void *)(base + calls->array))[i], argv);
        }
    }
    cpu_pause();
}

void *clone_address(int clone, const void *in_model)
{
    const part_t *part = part_with_model_at((uintptr_t)in_model);
    return part != NULL ? start_of(clone) + part->offset + ((const char *)in_model - part->model)
                        : (void *)in_model;
}

void *clones_find_model(const void *address)
{
    size_t offset = (uintptr_t)address - (uintptr_t)clones.start;
    if (offset >= clones.clone_bytes * (size_t)clones.count) {
        return NULL;
    }
    const part_t *part = clones.parts;
    for (offset %= clones.clone_bytes; offset >= part->offset + part->bytes;) {
        part++;
    }
    return part->model + (offset - part->offset);
}

/* How a C++ exception finds the tables that unwind a function.
 * NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
EXPORT int _dl_find_object(void *address, struct dl_find_object *result)
{
    FIND_REAL(_dl_find_object);
    char *in_model = clones_find_model(address);
    int outcome = real(in_model != NULL ? in_model : address, result);
    if (outcome == 0 && in_model != NULL) {
        int clone = (int)((size_t)((char *)address - clones.start) / clones.clone_bytes);
        ptrdiff_t bytes = (char *)result->dlfo_map_end - (char *)result->dlfo_map_start;
        result->dlfo_eh_frame = clone_address(clone, result->dlfo_eh_frame);
        result->dlfo_map_start = clone_address(clone, result->dlfo_map_start);
        result->dlfo_map_end = (char *)result->dlfo_map_start + bytes;
    }
    return outcome;
}
