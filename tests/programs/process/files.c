/* Descriptors, locks and children. */
#include "suite.h"

#include <spawn.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

static void redirect_output(void)
{
    char name[16];
    snprintf(name, sizeof name, "log-%d", rank);
    int usual = dup(STDOUT_FILENO);
    int file = open(name, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0600);
    CHECK(file == usual + 1 && dup2(file, STDOUT_FILENO) == STDOUT_FILENO && close(file) == 0);
    meet();
    printf("%d", rank);
    fflush(stdout);
    file = open("/dev/stdout", O_WRONLY | O_APPEND);
    CHECK(write(file, "!", 1) == 1 && close(file) == 0);
    CHECK(dup2(usual, STDOUT_FILENO) == STDOUT_FILENO && close(usual) == 0);
    CHECK(strcmp(first_line_of(name), (char[]){(char)('0' + rank), '!', '\0'}) == 0);
}

static void meet_own_limit(void)
{
    struct rlimit usual;
    CHECK(getrlimit(RLIMIT_NOFILE, &usual) == 0);
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){10 + (rlim_t)rank, usual.rlim_max}) == 0);
    meet();
    int last = 0;
    for (int file = 0; (file = open("/dev/null", O_RDONLY)) >= 0;) {
        last = file;
    }
    CHECK(errno == EMFILE && last == 9 + rank);
    closefrom(STDERR_FILENO + 1);
    CHECK(setrlimit(RLIMIT_NOFILE, &usual) == 0);
}

/* Each holds the lock for a second. */
static void take_turns_with_lock(bool is_of_range)
{
    int file = open("locked", O_RDWR | O_CREAT, 0600);
    meet();
    double start = MPI_Wtime();
    CHECK((is_of_range ? lockf(file, F_LOCK, 0) : flock(file, LOCK_EX)) == 0);
    sleep(1);
    close(file);
    meet();
    CHECK_TOOK(start, 4);
}

static void pass_through_named_pipe(void)
{
    char letter = 0;
    CHECK(rank != 0 || (unlink("pipe"), mkfifo("pipe", 0600)) == 0);
    meet();
    int file = open("pipe", O_RDWR);
    double start = MPI_Wtime();
    if (rank == 0) {
        CHECK(read(file, &letter, 1) == 1 && letter == 'x');
        CHECK_TOOK(start, 2);
    } else if (rank == 1) {
        sleep(2);
        CHECK(write(file, "x", 1) == 1);
    }
    meet();
    close(file);
}

void test_descriptors(void)
{
    closefrom(STDERR_FILENO + 1);
    int file = open("/dev/null", O_RDONLY | O_CLOEXEC);
    meet();
    CHECK(file == STDERR_FILENO + 1 && fcntl(file, F_GETFD) == FD_CLOEXEC);
    CHECK(rank != 1 || close(file) == 0);
    meet();
    CHECK((fcntl(file, F_GETFL) >= 0) == (rank != 1));
    redirect_output();
    meet_own_limit();
    take_turns_with_lock(false);
    take_turns_with_lock(true);
    pass_through_named_pipe();
}

void write_in_pieces(void)
{
    for (int piece = 0; piece < 3; piece++) {
        fprintf(stderr, piece < 2 ? "%d" : "%d\n", rank);
        meet();
    }
}

void open_one_file(void)
{
    CHECK(fopen("/dev/null", "w") != NULL);
    meet();
}

/* NOLINTBEGIN(cert-env33-c): the subject of the test */
void test_children(void)
{
    char line[16] = "";
    int status = 0;
    CHECK(setenv("OWN", (char[]){(char)('0' + rank), '\0'}, 1) == 0);
    meet();
    double start = MPI_Wtime();
    FILE *output = popen("sleep 0.02; echo $OWN", "r");
    CHECK(output != NULL && fgets(line, sizeof line, output) != NULL && line[0] == '0' + rank);
    CHECK(pclose(output) == 0 && WEXITSTATUS(system("exit $OWN")) == rank);
    CHECK_TOOK(start, 0);
    CHECK(posix_spawn(&(pid_t){0}, "absent", NULL, NULL, (char *[]){line, NULL}, NULL) == ENOENT);

    int ends[2];
    CHECK(pipe(ends) == 0 && dup2(ends[1], 40) == 40);
    pid_t child = rank > 0 ? fork() : -1;
    if (child == 0) {
        _exit(write(40, &rank, sizeof rank) == sizeof rank ? rank : 100);
    }
    meet();
    CHECK(wait(&status) == child && (rank > 0 ? WEXITSTATUS(status) == rank : errno == ECHILD));
    CHECK(rank == 0 || (read(ends[0], &status, sizeof status) == sizeof status && status == rank));
}
/* NOLINTEND(cert-env33-c) */
