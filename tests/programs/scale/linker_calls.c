/* Each rank asks the dynamic linker about its own copy. It links libprivate.so, and finds
 * libopened.so, which is the same code, through its run path. */
#include "../../../smpi_apps/conformance/check.h"
#include "private_library.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

void check_backtrace(void);

static int is_at(struct dl_phdr_info *module, size_t size, void *base)
{
    (void)size;
    return module->dlpi_addr == (uintptr_t)base;
}

void check_backtrace(void)
{
    void *frames[2];
    CHECK(backtrace(frames, 2) == 2);
    char **names = backtrace_symbols(frames, 2);
    CHECK(strstr(names[0], "(check_backtrace+") != NULL && strstr(names[1], "(main+") != NULL);
    free(names);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    CHECK(dlsym(RTLD_DEFAULT, "library_numbers") == library_numbers);
    CHECK(dlsym(RTLD_NEXT, "library_per_thread") == &library_per_thread);
    CHECK(dlsym(RTLD_DEFAULT, "no_such_symbol") == NULL && dlerror() != NULL);
    Dl_info info;
    CHECK(dladdr(&library_numbers[1], &info) != 0 && info.dli_saddr == library_numbers);
    CHECK(dl_iterate_phdr(is_at, info.dli_fbase) == 1);
    void *own = dlopen(info.dli_fname, RTLD_NOW);
    CHECK(own != NULL && dlsym(own, "library_numbers") == library_numbers && dlclose(own) == 0);
    void *opened = dlopen("libopened.so", RTLD_NOW);
    CHECK(opened != NULL && dlsym(opened, "library_numbers") != library_numbers);
    check_backtrace();
    MPI_Finalize();
    return 0;
}
