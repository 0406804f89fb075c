/* The C library's hidden state, and the libraries that a rank opens. */
#include "suite.h"

#include <dlfcn.h>
#include <iconv.h>
#include <locale.h>
#include <pwd.h>
#include <search.h>
#include <sys/stat.h>
#include <time.h>

/* GIVEN is "a:b" at first. */
static void change_environment(void)
{
    char own[16];
    snprintf(own, sizeof own, "%d", rank);
    char *given = getenv("GIVEN");
    CHECK(given != NULL && setenv("OWN", own, 1) == 0);
    if (rank == 1) {
        given[1] = '\0';
    } else if (rank == 2) {
        unsetenv("GIVEN");
    }
    meet();
    const char *now = getenv("GIVEN");
    CHECK(rank == 2 ? now == NULL : now != NULL && strcmp(now, rank == 1 ? "a" : "a:b") == 0);
    now = getenv("OWN");
    CHECK(now != NULL && strcmp(now, own) == 0);
}

void test_library_state(void)
{
    static char key[] = "key";
    change_environment();
    const struct tm *day = gmtime(&(time_t){86400L * rank});
    CHECK(hcreate(4) != 0 && hsearch((ENTRY){key, &rank}, ENTER) != NULL);
    CHECK(setlocale(LC_ALL, rank == 1 ? "C.UTF-8" : "C") != NULL);
    umask((mode_t)rank);
    errno = 100 + rank;
    meet();
    CHECK(errno == 100 + rank);
    CHECK(day->tm_mday == 1 + rank && hsearch((ENTRY){key, NULL}, FIND)->data == &rank);
    CHECK((MB_CUR_MAX > 1) == (rank == 1));

    char name[16];
    struct stat status;
    snprintf(name, sizeof name, "made-by-%d", getpid());
    CHECK(count_same(name) == 1 && close(open(name, O_CREAT | O_WRONLY, 0777)) == 0);
    CHECK(stat(name, &status) == 0 && (status.st_mode & 0777) == (0777 & ~(unsigned)rank));
    CHECK(unlink(name) == 0);
}

/* It opens a plug-in of the C library's. */
static void convert_text(void)
{
    char latin[] = "\xe9";
    char utf8[4] = "";
    iconv_t converter = iconv_open("UTF-8", "ISO-8859-15");
    CHECK((long)converter != -1);
    CHECK(iconv(converter, &(char *){latin}, &(size_t){1}, &(char *){utf8}, &(size_t){3}) == 0);
    CHECK(strcmp(utf8, "\xc3\xa9") == 0 && iconv_close(converter) == 0);
}

/* It starts with another number. */
static void open_a_replaced_library(void *handle)
{
    int (*exchange)(int) = NULL;
    CHECK(dlclose(handle) == 0);
    meet();
    CHECK(rank > 0 || rename("newer.so", "plain.so") == 0);
    meet();
    *(void **)&exchange = dlsym(dlopen("./plain.so", RTLD_NOW), "exchange");
    CHECK(exchange != NULL && exchange(rank) == -2);
}

/* Both keep a number. lazy.so also has a call of a function that nothing defines. */
void test_opened_libraries(void)
{
    CHECK(dlopen("./lazy.so", RTLD_NOW) == NULL && strstr(dlerror(), "undefined symbol") != NULL);
    CHECK(dlopen("absent.so", RTLD_NOW) == NULL && strstr(dlerror(), "absent.so") != NULL);
    CHECK(dlerror() == NULL && dlopen("./plain.so", RTLD_NOW | RTLD_NOLOAD) == NULL);
    void *handles[] = {dlopen("./plain.so", RTLD_NOW), dlopen("./lazy.so", RTLD_LAZY)};
    for (int i = 0; i < LENGTH(handles); i++) {
        int (*exchange)(int) = NULL;
        CHECK(handles[i] != NULL);
        *(void **)&exchange = dlsym(handles[i], "exchange");
        CHECK(exchange(rank) == -1);
        meet();
        CHECK(exchange(0) == rank && dlsym(handles[i], "absent") == NULL && dlerror() != NULL);
    }
    open_a_replaced_library(handles[0]);
    convert_text();
    const struct passwd *user = getpwuid(0);
    CHECK(user != NULL && strcmp(user->pw_name, "root") == 0);
}
