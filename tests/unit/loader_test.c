/* Copies of a small program and its library, made without the emulator. */
#include "runtime/loader/tls.h"
#include "runtime/x86_64/thread_pointer.h"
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
    if (loader != NULL) {
        loader->stack_bytes = 1 << 20;
    }
    return loader != NULL && loader_link(loader, copies, g_mkdtemp(folder), error) ? loader : NULL;
}

static void *symbol(const loader_t *loader, int copy, const char *name)
{
    return loader_translate(copy, dlsym(loader->handle, name));
}

static tls_thread_t *new_thread(const loader_t *loader, int copy)
{
    char *memory = g_malloc0(control_block_bytes());
    tls_thread_t thread = {control_block_make(memory, 1, NULL, 0), loader, copy, 0, NULL};
    tls_thread_t *kept = g_memdup2(&thread, sizeof thread);
    tls_start_thread(kept);
    return kept;
}

/* Has the copy's function check a value of that copy's, or else constructs or destructs it. */
static int run_on(tls_thread_t *thread, const char *what)
{
    int (*check)(int) = NULL;
    *(void **)&check = symbol(thread->program, thread->copy, what);
    bool constructs = strcmp(what, "construct") == 0;
    void *own = __builtin_thread_pointer();
    int failing_line = 0;
    thread_pointer_set(thread->pointer);
    if (check != NULL) {
        failing_line = check(1000 + thread->copy);
    } else if (constructs) {
        loader_prepare(thread->program, thread->copy);
        loader_construct(thread->program, thread->copy, (char *[]){NULL}, (char *[]){NULL});
    } else {
        loader_destruct(thread->program, thread->copy);
    }
    thread_pointer_set(own);
    return failing_line;
}

static loader_t *check_copies(int copies)
{
    GError *error = NULL;
    loader_t *loader = link_copies(copies, &error);
    CHECK_TEXT(error != NULL ? error->message : "", "");
    INSIST(loader != NULL);
    g_autofree tls_thread_t **threads = g_new(tls_thread_t *, (size_t)copies);
    for (int copy = 0; copy < copies; copy++) {
        INSIST(loader_relocate(loader, copy, NULL));
        threads[copy] = new_thread(loader, copy);
        run_on(threads[copy], "construct");
        CHECK_EQUAL(run_on(threads[copy], "check_fresh"), 0);
    }
    for (int copy = 0; copy < copies; copy++) {
        CHECK_EQUAL(run_on(new_thread(loader, copy), "check_fresh_thread"), 0);
        CHECK_EQUAL(run_on(threads[copy], "check_written"), 0);
        void *linked = dlsym(loader->handle, "library_per_thread");
        CHECK_EQUAL(*(int *)tls_translate_symbol(threads[copy], "", linked), 1000 + copy);
        int ended = 0;
        *(int **)symbol(loader, copy, "ended") = &ended;
        run_on(threads[copy], "destruct");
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

TEST(each_of_many_copies_is_found_by_its_addresses)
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
        {"echo '__thread char n[99999]; int g() { return *n; }' | gcc -fPIC -shared "
         "-ftls-model=initial-exec -o program -xc -",
         "static TLS"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        INSIST(shell("%s", cases[i][0]).status == 0);
        GError *error = NULL;
        INSIST(link_copies(1000, &error) == NULL);
        CHECK_HAS(error->message, cases[i][1]);
    }
}
