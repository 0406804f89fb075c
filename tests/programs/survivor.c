/* survivor NAME: does something that is hard on a translator, checks the outcome, and then reports
 * the time of a known loop, which is right only if it still runs in translation. */
#include <mpi.h>
#include <orrery.h>

#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    PAGE = 4096,
    ADDITIONS = 1000000
};

static sigjmp_buf escape;
static volatile sig_atomic_t signals;
static char *page;

static void add_in_chain(void)
{
    long passes = ADDITIONS / 100;
    __asm__ volatile("1: .rept 100\n add $1, %%rax\n.endr\n dec %0; jnz 1b"
                     : "+r"(passes)
                     :
                     : "rax", "cc");
}

static char *map_page(int protection)
{
    return mmap(NULL, PAGE, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void catch (int number, void (*handler)(int, siginfo_t *, void *))
{
    sigaction(number, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, NULL);
}

static void count_signal(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    signals++;
    add_in_chain();
}

static void jump_out(int number, siginfo_t *info, void *context)
{
    (void)info, (void)context;
    siglongjmp(escape, number);
}

static uint64_t mix(uint64_t state)
{
    static unsigned char bytes[2][PAGE];
    for (size_t i = 0; i < 20000; i++) {
        state = state * 6364136223846793005U + (state >> 61 != 0 ? 1 : bytes[0][state % PAGE]);
        bytes[0][i % PAGE] = 0;
        if (i % 1000 == 0) {
            memmove(bytes[1], bytes[0], PAGE - state % 2);
        }
    }
    return state;
}

/* They fall anywhere, the translator's own code included. */
static bool takes_timer_signals(void)
{
    uint64_t wanted = mix(1);
    bool is_right = true;
    catch (SIGALRM, count_signal);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1500}, {0, 1500}}, NULL);
    while (signals < 200) {
        is_right = is_right && mix(1) == wanted && munmap(map_page(PROT_READ), PAGE) == 0;
    }
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    struct sigaction former;
    sigaction(SIGALRM, NULL, &former);
    return is_right && former.sa_sigaction == count_signal;
}

static void read_clock_and_jump(int number, siginfo_t *info, void *context)
{
    signals += time(NULL) > 0;
    jump_out(number, info, context);
}

/* Most fall in the translator, which is busy with the system calls. */
static bool jumps_out_of_timer_signals(void)
{
    catch (SIGALRM, read_clock_and_jump);
    page = map_page(PROT_READ);
    sigsetjmp(escape, 1);
    if (signals < 100) {
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 200}}, NULL);
        for (;;) {
            mprotect(page, PAGE, PROT_READ);
        }
    }
    return true;
}

static void open_page(int number, siginfo_t *info, void *context)
{
    (void)number;
    signals += ((ucontext_t *)context)->uc_mcontext.gregs[REG_R11] == (greg_t)info->si_addr;
    mprotect(page, PAGE, PROT_READ | PROT_WRITE);
}

static bool mends_a_fault(void)
{
    page = map_page(PROT_NONE);
    catch (SIGSEGV, open_page);
    __asm__ volatile("mov %0, %%r11; mov $7, %%r10d; mov %%r10b, (%%r11)"
                     :
                     : "r"(page)
                     : "r10", "r11", "memory");
    return signals == 1 && *page == 7;
}

static void skip_trap(int number, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    (void)number, (void)info;
    registers[REG_RIP] += 2;
    registers[REG_R10]++;
}

static bool steps_over_a_trap(void)
{
    long value = 0;
    catch (SIGILL, skip_trap);
    __asm__ volatile("mov $41, %%r10d; ud2; mov %%r10, %0" : "=r"(value) : : "r10");
    return value == 42;
}

static bool jumps_out_of_a_handler(void)
{
    void (*volatile data)(void) = NULL;
    *(void **)&data = map_page(PROT_READ | PROT_WRITE);
    catch (SIGSEGV, jump_out);
    if (sigsetjmp(escape, 1) == 0) {
        data();
        return false;
    }
    return true;
}

static bool switches_contexts(void)
{
    static char stack[16 * PAGE];
    ucontext_t caller;
    ucontext_t callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    callee.uc_link = &caller;
    makecontext(&callee, add_in_chain, 0);
    return swapcontext(&caller, &callee) == 0;
}

static void *mix_in_thread(void *state)
{
    *(uint64_t *)state = mix(1);
    return NULL;
}

static bool starts_others(void)
{
    uint64_t wanted = mix(1);
    pid_t child = fork();
    if (child == 0) {
        usleep(1);
        _exit(mix(1) == wanted ? 3 : 4);
    }
    int status = 0;
    uint64_t state = 0;
    pthread_t thread;
    pthread_create(&thread, NULL, mix_in_thread, &state);
    pthread_join(thread, NULL);
    return waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 3 && state == wanted &&
           WEXITSTATUS(system("exit 5")) == 5; /* NOLINT(cert-env33-c): it uses vfork */
}

/* mov $value, %eax; ret */
static void write_function(char *code, int value)
{
    code[0] = (char)0xb8;
    memcpy(code + 1, &value, sizeof value);
    code[5] = (char)0xc3;
}

static int call(const void *code)
{
    int (*volatile function)(void) = NULL;
    *(const void **)&function = code;
    return function();
}

static bool makes_code(void)
{
    char *open = map_page(PROT_READ | PROT_WRITE | PROT_EXEC);
    bool is_right = true;
    for (int value = 0; value < 100; value++) {
        char *guarded = map_page(PROT_READ | PROT_WRITE);
        for (int again = 0; again < 2; again++) {
            mprotect(guarded, PAGE, PROT_READ | PROT_WRITE);
            write_function(guarded, value + again);
            write_function(open, value - again);
            mprotect(guarded, PAGE, PROT_READ | PROT_EXEC);
            is_right = is_right && call(guarded) == value + again && call(open) == value - again;
        }
        munmap(guarded, PAGE);
    }
    return is_right;
}

__asm__(".pushsection .text\n.p2align 4\npatched: mov $-1, %eax; ret\n.popsection");
extern char patched[] __attribute__((visibility("hidden")));

static bool patches_itself(void)
{
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    bool was_right = call(patched) == -1;
    MPI_Barrier(MPI_COMM_WORLD);
    mprotect(patched - (uintptr_t)patched % PAGE, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC);
    write_function(patched, rank);
    mprotect(patched - (uintptr_t)patched % PAGE, PAGE, PROT_READ | PROT_EXEC);
    MPI_Barrier(MPI_COMM_WORLD);
    return was_right && call(patched) == rank;
}

/* The second comes to lie where the first did. */
static bool loads_libraries(void)
{
    bool is_right = true;
    for (int value = 1; value <= 2; value++) {
        void *library = dlopen(value == 1 ? "./1.so" : "./2.so", RTLD_NOW);
        is_right = is_right && call(dlsym(library, "value")) == value;
        dlclose(library);
    }
    return is_right;
}

bool crashes(void);
bool crashes(void)
{
    return *(volatile char *)map_page(PROT_NONE) != 0;
}

static bool uses_gs(void)
{
    __asm__ volatile("mov %%gs:0, %%rax" : : : "rax");
    return false;
}

static const struct {
    const char *name;
    bool (*run)(void);
} cases[] = {{"timer", takes_timer_signals},
             {"alarm", jumps_out_of_timer_signals},
             {"mend", mends_a_fault},
             {"trap", steps_over_a_trap},
             {"jump", jumps_out_of_a_handler},
             {"context", switches_contexts},
             {"fork", starts_others},
             {"jit", makes_code},
             {"patch", patches_itself},
             {"load", loads_libraries},
             {"crash", crashes},
             {"gs", uses_gs}};

int main(int argc, char **argv)
{
    bool is_right = false;
    MPI_Init(&argc, &argv);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(argv[1], cases[i].name) == 0) {
            double start = MPI_Wtime();
            is_right = cases[i].run();
            for (int repeat = 0; repeat < 100; repeat++) {
                add_in_chain();
            }
            orrery_metric("seconds", MPI_Wtime() - start, "s", ORRERY_MIN);
        }
    }
    MPI_Finalize();
    return !is_right;
}
