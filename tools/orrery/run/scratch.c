/* All lie in one folder. A watcher in a session of its own removes that when its input ends, which
 * happens only if this process is killed. */
#include "tools/orrery/run/scratch.h"

#include "support/arena.h"
#include "support/error.h"
#include "support/files.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* It tries again, since a run that is being killed may yet add a file. */
#define WATCHER "read -r _; command -p rm -rf -- \"$1\" || command -p rm -rf -- \"$1\""

static struct {
    const char *root;
    GPid watcher;
    int input;
    int count;
} scratch;

static void leave_session(void *unused)
{
    (void)unused;
    setsid();
}

static void stop_watcher(void)
{
    kill(scratch.watcher, SIGKILL);
    waitpid(scratch.watcher, NULL, 0);
    close(scratch.input);
}

static void remove_root(void)
{
    tree_remove(scratch.root, NULL);
    stop_watcher();
}

static bool make_private(const char *folder, GError **error)
{
    return mkdir(folder, 0700) == 0 ||
           FAIL(error, "cannot create '%s': %s; set TMPDIR to a folder with room", folder,
                g_strerror(errno));
}

/* The watcher starts first, so that the folder is never without one. */
static bool make_root(GError **error)
{
    const char *root = path_absolute(
        arena_printf("%s/orrery-%s", g_get_tmp_dir(), arena_take(g_uuid_string_random())));
    const char *argv[] = {"/bin/sh", "-c", WATCHER, "sh", root, NULL};
    GSpawnFlags flags =
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    if (!g_spawn_async_with_pipes("/", (char **)argv, NULL, flags | G_SPAWN_CLOEXEC_PIPES,
                                  leave_session, NULL, &scratch.watcher, &scratch.input, NULL, NULL,
                                  error)) {
        return false;
    }
    if (!make_private(root, error)) {
        stop_watcher();
        return false;
    }
    scratch.root = root;
    atexit(remove_root);
    return true;
}

const char *scratch_make(GError **error)
{
    if (scratch.root == NULL && !make_root(error)) {
        return NULL;
    }
    const char *folder = arena_printf("%s/%d", scratch.root, ++scratch.count);
    return make_private(folder, error) ? folder : NULL;
}
