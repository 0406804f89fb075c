#include "runtime/supervisor/tracer.h"

#include "runtime/x86_64/traced.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    NONE = -1,
    SYSCALL_STOP = SIGTRAP | 0x80,
    FCHMODAT2 = 452,     /* newer than some hosts' headers */
    USE_AS_OPENED = 256, /* the call's flags say which */
    LINK = USE_LINK_ITSELF,
    CREATES = USE_CHANGES | USE_CREATES | LINK,
    REMOVES = USE_CHANGES | USE_DISCARDS | LINK,
    MOVES = USE_READS | USE_CHANGES | LINK
};

/* One path of a call, by the positions of its arguments. A call with two paths has two rows. */
typedef struct path_argument {
    unsigned call;
    int folder, path, flags;
    int use;
} path_argument_t;

static const path_argument_t path_arguments[] = {
    {SYS_open, NONE, 0, 1, USE_AS_OPENED},
    {SYS_openat, 0, 1, 2, USE_AS_OPENED},
    {SYS_creat, NONE, 0, NONE, USE_CHANGES | USE_DISCARDS},
    {SYS_execve, NONE, 0, NONE, USE_READS | USE_EXECUTES},
    {SYS_execveat, 0, 1, 4, USE_READS | USE_EXECUTES},
    {SYS_stat, NONE, 0, NONE, 0},
    {SYS_lstat, NONE, 0, NONE, LINK},
    {SYS_newfstatat, 0, 1, 3, 0},
    {SYS_statx, 0, 1, 2, 0},
    {SYS_statfs, NONE, 0, NONE, 0},
    {SYS_access, NONE, 0, NONE, 0},
    {SYS_faccessat, 0, 1, NONE, 0},
    {SYS_faccessat2, 0, 1, 3, 0},
    {SYS_readlink, NONE, 0, NONE, LINK},
    {SYS_readlinkat, 0, 1, NONE, LINK},
    {SYS_getxattr, NONE, 0, NONE, 0},
    {SYS_lgetxattr, NONE, 0, NONE, LINK},
    {SYS_chdir, NONE, 0, NONE, 0},
    {SYS_mkdir, NONE, 0, NONE, CREATES},
    {SYS_mkdirat, 0, 1, NONE, CREATES},
    {SYS_mknod, NONE, 0, NONE, CREATES},
    {SYS_mknodat, 0, 1, NONE, CREATES},
    {SYS_symlink, NONE, 1, NONE, CREATES},
    {SYS_symlinkat, 1, 2, NONE, CREATES},
    {SYS_link, NONE, 0, NONE, MOVES},
    {SYS_link, NONE, 1, NONE, CREATES},
    {SYS_linkat, 0, 1, NONE, MOVES},
    {SYS_linkat, 2, 3, NONE, CREATES},
    {SYS_rename, NONE, 0, NONE, MOVES},
    {SYS_rename, NONE, 1, NONE, USE_CHANGES | LINK},
    {SYS_renameat, 0, 1, NONE, MOVES},
    {SYS_renameat, 2, 3, NONE, USE_CHANGES | LINK},
    {SYS_renameat2, 0, 1, NONE, MOVES},
    {SYS_renameat2, 2, 3, NONE, USE_CHANGES | LINK},
    {SYS_unlink, NONE, 0, NONE, REMOVES},
    {SYS_unlinkat, 0, 1, NONE, REMOVES},
    {SYS_rmdir, NONE, 0, NONE, REMOVES},
    {SYS_truncate, NONE, 0, NONE, USE_CHANGES},
    {SYS_chmod, NONE, 0, NONE, USE_CHANGES},
    {SYS_fchmodat, 0, 1, NONE, USE_CHANGES},
    {FCHMODAT2, 0, 1, 3, USE_CHANGES},
    {SYS_chown, NONE, 0, NONE, USE_CHANGES},
    {SYS_lchown, NONE, 0, NONE, USE_CHANGES | LINK},
    {SYS_fchownat, 0, 1, 4, USE_CHANGES},
    {SYS_utime, NONE, 0, NONE, USE_CHANGES},
    {SYS_utimes, NONE, 0, NONE, USE_CHANGES},
    {SYS_futimesat, 0, 1, NONE, USE_CHANGES},
    {SYS_utimensat, 0, 1, 3, USE_CHANGES},
    {SYS_setxattr, NONE, 0, NONE, USE_CHANGES},
    {SYS_lsetxattr, NONE, 0, NONE, USE_CHANGES | LINK},
    {SYS_removexattr, NONE, 0, NONE, USE_CHANGES},
    {SYS_lremovexattr, NONE, 0, NONE, USE_CHANGES | LINK}};

/* These would reach files unseen. Their users fall back on the others, as on an older kernel. */
static const unsigned hidden_calls[] = {SYS_openat2, SYS_io_uring_setup};

static long request(enum __ptrace_request what, pid_t thread, long data)
{
    return syscall(SYS_ptrace, what, thread, 0, data);
}

bool tracer_attach(pid_t child)
{
    return request(PTRACE_SEIZE, child,
                   PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE |
                       PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC |
                       PTRACE_O_EXITKILL) == 0;
}

static void add_rule(GArray *filter, unsigned call, unsigned action)
{
    const struct sock_filter rule[] = {BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
                                       BPF_STMT(BPF_RET | BPF_K, action)};
    g_array_append_vals(filter, rule, G_N_ELEMENTS(rule));
}

bool tracer_install_filter(void)
{
    const struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    const struct sock_filter start[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SECCOMP_ARCHITECTURE, 1, 0), allow,
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))};
    g_autoptr(GArray) filter = g_array_new(FALSE, FALSE, sizeof allow);
    g_array_append_vals(filter, start, G_N_ELEMENTS(start));
    for (size_t i = 0; i < G_N_ELEMENTS(path_arguments); i++) {
        add_rule(filter, path_arguments[i].call, SECCOMP_RET_TRACE);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(hidden_calls); i++) {
        add_rule(filter, hidden_calls[i], SECCOMP_RET_ERRNO | ENOSYS);
    }
    g_array_append_val(filter, allow);
    struct sock_fprog program = {(unsigned short)filter->len, (void *)filter->data};
    /* Without the flag, older kernels would slow the program down against speculation. */
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                   &program) == 0;
}

static int use_of_open(int flags)
{
    int use = (flags & O_NOFOLLOW) != 0 ? LINK : 0;
    if ((flags & O_PATH) != 0 || (flags & O_TMPFILE) == O_TMPFILE) {
        return use;
    }
    if ((flags & O_CREAT) != 0 && (flags & O_EXCL) != 0) {
        return CREATES;
    }
    if ((flags & O_TRUNC) != 0) {
        return use | USE_CHANGES | USE_DISCARDS;
    }
    use |= (flags & O_ACCMODE) != O_WRONLY ? USE_READS : 0;
    return use | ((flags & O_ACCMODE) != O_RDONLY || (flags & O_CREAT) != 0 ? USE_CHANGES : 0);
}

static int use_of(const path_argument_t *row, registers_t *registers)
{
    int flags = row->flags != NONE ? (int)*traced_argument(registers, row->flags) : 0;
    if (row->use == USE_AS_OPENED) {
        return use_of_open(flags);
    }
    return row->use | ((flags & AT_SYMLINK_NOFOLLOW) != 0 ? LINK : 0);
}

/* NULL if the call names an open file, or will fail by itself. */
static char *read_path(pid_t thread, int memory, const path_argument_t *row, registers_t *registers)
{
    char text[PATH_MAX];
    ssize_t count = pread(memory, text, sizeof text, (off_t)*traced_argument(registers, row->path));
    if (count <= 0 || text[0] == '\0' || memchr(text, '\0', (size_t)count) == NULL) {
        return NULL;
    }
    if (text[0] == '/') {
        return g_strdup(text);
    }
    int folder = row->folder != NONE ? (int)*traced_argument(registers, row->folder) : AT_FDCWD;
    g_autofree char *link = folder == AT_FDCWD ? g_strdup_printf("/proc/%d/cwd", thread)
                                               : g_strdup_printf("/proc/%d/fd/%d", thread, folder);
    g_autofree char *start = g_file_read_link(link, NULL);
    return start != NULL && start[0] == '/' ? g_strconcat(start, "/", text, NULL) : NULL;
}

/* New paths go on the thread's stack, below all that is in use. Returns whether there are any. */
static bool replace_paths(pid_t thread, registers_t *registers, path_handler_t *handle)
{
    g_autofree char *name = g_strdup_printf("/proc/%d/mem", thread);
    int memory = open(name, O_RDWR | O_CLOEXEC);
    unsigned long long top = traced_free_stack(registers);
    unsigned long long place = top;
    for (const path_argument_t *row = path_arguments;
         row < path_arguments + G_N_ELEMENTS(path_arguments); row++) {
        g_autofree char *path =
            row->call == traced_call(registers) ? read_path(thread, memory, row, registers) : NULL;
        g_autofree char *other = path != NULL ? handle(path, use_of(row, registers)) : NULL;
        if (other != NULL) {
            size_t bytes = strlen(other) + 1;
            place -= bytes;
            /* Rather than reach the user's file, the call fails for its null path. */
            bool is_placed = pwrite(memory, other, bytes, (off_t)place) == (ssize_t)bytes;
            *traced_argument(registers, row->path) = is_placed ? place : 0;
        }
    }
    close(memory);
    return place != top;
}

/* `saved` has the registers of each thread whose arguments must be put back as its call returns. */
static void on_call(pid_t thread, GHashTable *saved, path_handler_t *handle)
{
    registers_t original;
    if (request(PTRACE_GETREGS, thread, (long)&original) != 0) {
        return;
    }
    registers_t changed = original;
    if (!replace_paths(thread, &changed, handle)) {
        request(PTRACE_CONT, thread, 0);
        return;
    }
    g_hash_table_insert(saved, g_memdup2(&thread, sizeof thread),
                        g_memdup2(&original, sizeof original));
    request(PTRACE_SETREGS, thread, (long)&changed);
    request(PTRACE_SYSCALL, thread, 0);
}

static void on_return(pid_t thread, GHashTable *saved)
{
    registers_t *original = g_hash_table_lookup(saved, &thread);
    registers_t now;
    if (original != NULL && request(PTRACE_GETREGS, thread, (long)&now) == 0) {
        *traced_result(original) = *traced_result(&now);
        request(PTRACE_SETREGS, thread, (long)original);
    }
    g_hash_table_remove(saved, &thread);
    request(PTRACE_CONT, thread, 0);
}

int tracer_follow(pid_t child, path_handler_t *handle)
{
    g_autoptr(GHashTable) saved = g_hash_table_new_full(g_int_hash, g_int_equal, g_free, g_free);
    for (;;) {
        int status = 0;
        pid_t thread = waitpid(-1, &status, __WALL);
        int event = status >> 16;
        if (thread < 0 || !WIFSTOPPED(status)) {
            if (thread == child || (thread < 0 && errno == ECHILD)) {
                return status;
            }
        } else if (event == PTRACE_EVENT_SECCOMP) {
            on_call(thread, saved, handle);
        } else if (WSTOPSIG(status) == SYSCALL_STOP) {
            on_return(thread, saved);
        } else if (event == PTRACE_EVENT_STOP && WSTOPSIG(status) != SIGTRAP) {
            request(PTRACE_LISTEN, thread, 0); /* stopped, as by Ctrl-Z */
        } else {
            request(PTRACE_CONT, thread, event == 0 ? WSTOPSIG(status) : 0);
        }
    }
}
