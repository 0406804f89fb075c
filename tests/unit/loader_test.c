/* Copies of a small program and its library, made without the emulator. */
#include "runtime/loader/loader.h"
#include "tests/harness/commands.h"

#include <dlfcn.h>
#include <link.h>

#define SOURCES SOURCE_FOLDER "/tests/programs/loader/"

static void build(const char *program_flags, const char *library_flags)
{
    INSIST(shell("gcc -O1 -fPIC -shared %s -o libpart.so " SOURCES "library.c && gcc -O1 -fPIC "
                 "-shared %s -o program " SOURCES "program.c -L. -lpart '-Wl,-rpath,$ORIGIN'",
                 library_flags, program_flags)
               .status == 0);
}

static loader_t *link_copies(int copies, GError **error)
{
    char folder[] = "scratchXXXXXX";
    loader_t *loader = loader_read("./program", error);
    return loader != NULL && loader_link(loader, copies, g_mkdtemp(folder), error) ? loader : NULL;
}

static void *symbol(const loader_t *loader, int copy, const char *name)
{
    return loader_translate_symbol(loader, copy, name, dlsym(loader->handle, name));
}

static int failing_line(const loader_t *loader, int copy, const char *check)
{
    int (*function)(int) = NULL;
    *(void **)&function = symbol(loader, copy, check);
    return function(1000 + copy);
}

static loader_t *check_copies(int copies)
{
    GError *error = NULL;
    loader_t *loader = link_copies(copies, &error);
    CHECK_TEXT(error != NULL ? error->message : "", "");
    INSIST(loader != NULL);
    for (int copy = 0; copy < copies; copy++) {
        loader_relocate(loader, copy);
        loader_construct(loader, copy, (char *[]){NULL});
        CHECK_EQUAL(failing_line(loader, copy, "check_fresh"), 0);
    }
    for (int copy = 0; copy < copies; copy++) {
        CHECK_EQUAL(failing_line(loader, copy, "check_written"), 0);
        CHECK_EQUAL(*(int *)symbol(loader, copy, "library_per_thread"), 1000 + copy);
        int ended = 0;
        *(int **)symbol(loader, copy, "ended") = &ended;
        loader_destruct(loader, copy);
        CHECK_EQUAL(ended, 1000 + copy);
    }
    return loader;
}

TEST(copies_are_private_and_right_however_they_were_built)
{
    static const char *const flags[][2] = {
        {"-ftls-model=initial-exec", ""},
        {"-mtls-dialect=gnu2", "-mtls-dialect=gnu2"},
        {"-Wl,-z,pack-relative-relocs", "-Wl,-z,pack-relative-relocs"},
        {"-DALIGNMENT=65536", "-Wl,-z,max-page-size=0x200000"},
        {"-mcmodel=medium -mlarge-data-threshold=8", "-Wl,-z,noseparate-code"},
        {"-Wl,-z,now", "-fno-PIC -mcmodel=large -Wl,-z,notext"}};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        build(flags[i][0], flags[i][1]);
        check_copies(3);
    }
}

TEST(there_may_be_more_copies_than_the_c_library_has_keys)
{
    build("", "");
    const loader_t *loader = check_copies(1100);
    for (int copy = 0; copy < 1100; copy += 1099) {
        void *numbers = symbol(loader, copy, "library_numbers");
        location_t at = loader_locate(numbers);
        CHECK(at.copy == copy && at.module == loader->modules->next);
        CHECK(loader_translate(7, numbers) == symbol(loader, 7, "library_numbers"));
    }
    CHECK(loader_locate(&loader).module == NULL);
}

TEST(a_debugger_finds_the_first_copies_under_their_original_paths)
{
    build("", "");
    const loader_t *loader = check_copies(20);
    const struct r_debug_extended *namespaces = dlsym(RTLD_DEFAULT, "_r_debug");
    INSIST(namespaces->base.r_version == 2);
    const struct link_map *map = namespaces->r_next->base.r_map;
    for (int copy = 0; copy < 16; copy++) {
        FOR_EACH_MODULE (module, loader) {
            INSIST(map != NULL);
            CHECK(map->l_addr == (uintptr_t)loader_base(module, copy));
            CHECK(g_file_test(map->l_name, G_FILE_TEST_IS_REGULAR));
            map = map->l_next;
        }
    }
    CHECK(map == NULL);
}

TEST(what_cannot_be_loaded_gives_its_cause)
{
    static const char *const cases[][2] = {
        {"true", "No such file"},
        {"echo 'int main() {}' | gcc -no-pie -o program -xc -", "is linked for a fixed address"},
        {"echo '__thread int n; int main() { return n; }' | gcc -pie -fPIE -o program -xc -",
         "no room was kept"},
        {"echo 'int f(); int g() { return f(); }' | gcc -fPIC -shared -o program -xc -",
         "undefined symbol: f"},
        {"echo '__thread char n[99]; int g() { return *n; }' | gcc -fPIC -shared "
         "-ftls-model=initial-exec -o program -xc -",
         "static TLS"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        INSIST(shell("%s", cases[i][0]).status == 0);
        GError *error = NULL;
        INSIST(link_copies(1000, &error) == NULL);
        CHECK_HAS(error->message, cases[i][1]);
    }
}
