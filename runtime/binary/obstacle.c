#include "runtime/binary/obstacle.h"

#include "runtime/x86_64/abi.h"

#include <glib.h>
#include <string.h>

static bool starts_with(const elf_image_t *image, const char *text)
{
    return image->size >= strlen(text) && memcmp(image->bytes, text, strlen(text)) == 0;
}

static bool needs(const elf_image_t *image, const char *pattern)
{
    const char *name = NULL;
    for (int i = 0; (name = elf_image_needed_library(image, i)) != NULL; i++) {
        if (g_regex_match_simple(pattern, name, G_REGEX_RAW, 0)) {
            return true;
        }
    }
    return false;
}

static const char *find_in_format(const elf_image_t *image)
{
    const Elf64_Ehdr *header = elf_image_header(image);
    if (!starts_with(image, ELFMAG) || image->size < sizeof *header) {
        return "is not a Linux executable; give a compiled and linked MPI program, or a "
               "script's interpreter before the script";
    }
    if (header->e_machine != ELF_MACHINE) {
        return "was built for another architecture; use a build for x86-64";
    }
    if (header->e_type != ET_DYN && header->e_type != ET_EXEC) {
        return "has not been linked; link it with orrery-cc, or with MPICH's mpicc";
    }
    if (elf_image_sections(image).count == 0) {
        return "has no section headers, so it is cut short, packed or stripped too far; use the "
               "file as the linker made it";
    }
    if (elf_image_needed_library(image, 0) == NULL &&
        (header->e_type == ET_EXEC || elf_image_is_executable(image))) {
        return "is linked statically, so Orrery cannot stand in for its libraries; link it without "
               "-static";
    }
    return NULL;
}

const char *obstacle_find(const elf_image_t *image)
{
    const char *in_format = find_in_format(image);
    if (in_format != NULL) {
        return in_format;
    }
    if (needs(image, "^liborrery\\.so$")) {
        return "was built by an earlier Orrery, whose mpi.h had other constants; compile and link "
               "it again, from clean";
    }
    if (needs(image, "^lib(mpi(_mpifh|_usempi\\w*|_cxx)?\\.so\\.[2-9]\\d$|open-pal\\.)") ||
        elf_image_names(image, "ompi_mpi_comm_world")) {
        return "was built for Open MPI, and Orrery has MPICH's ABI; use its build for MPICH, or "
               "compile it with orrery-cc";
    }
    if (elf_image_definition(image, "PMPI_Comm_rank") != NULL) {
        return "holds an MPI library, and Orrery can stand in only for MPICH's shared one; link "
               "the "
               "program with libmpi.so.12, or with orrery-cc";
    }
    if (elf_image_header(image)->e_type == ET_EXEC && elf_image_names(image, "Py_BytesMain")) {
        return "is a Python that is linked for a fixed address, so ranks cannot each have a copy; "
               "use a position-independent one, such as conda-forge's: conda create -n orrery -c "
               "conda-forge python mpi4py mpich, and then conda activate orrery";
    }
    if (elf_image_header(image)->e_type == ET_EXEC) {
        return "is linked for a fixed address, so ranks cannot each have a copy; compile it with "
               "-fPIE and link it with -pie, or build it with orrery-cc";
    }
    return NULL;
}
