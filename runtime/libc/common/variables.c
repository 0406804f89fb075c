#include "runtime/libc/common/variables.h"

#include "runtime/libc/common/replace.h"

#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    REMEMBERED_NAMES = 256
};

/* Every rank reads the same names, and some read them in loops, so the latest are remembered. */
static _Atomic uint64_t told[REMEMBERED_NAMES];

char ***variables_source = &environ;

void variables_forget(void)
{
    for (size_t i = 0; i < REMEMBERED_NAMES; i++) {
        told[i] = 0;
    }
}

void variables_tell(const char *name)
{
    uint64_t hash = 0xcbf29ce484222325; /* FNV-1a */
    for (const char *at = name; *at != '\0'; at++) {
        hash = (hash ^ (unsigned char)*at) * 0x100000001b3;
    }
    if (told[hash % REMEMBERED_NAMES] != hash) {
        char path[sizeof VARIABLE_PATH + NAME_MAX] = VARIABLE_PATH;
        int saved_errno = errno;
        told[hash % REMEMBERED_NAMES] = hash;
        syscall(SYS_access, strncat(path, name, NAME_MAX), F_OK);
        errno = saved_errno;
    }
}

/* It does without the real one, which dlsym() cannot find as early as this may be called. Nor does
 * it call strncmp(), whose work would be charged, and would depend on the user's environment. */
EXPORT char *getenv(const char *name)
{
    variables_tell(name);
    for (char **entry = *variables_source; entry != NULL && *entry != NULL; entry++) {
        size_t length = 0;
        while (name[length] != '\0' && name[length] == (*entry)[length]) {
            length++;
        }
        if (name[length] == '\0' && (*entry)[length] == '=') {
            return *entry + length + 1;
        }
    }
    return NULL;
}

EXPORT char *secure_getenv(const char *name)
{
    return getauxval(AT_SECURE) != 0 ? NULL : getenv(name);
}
