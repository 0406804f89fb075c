/* Translated code computes what native code does, and stays translated. */
#include "tests/harness/commands.h"

enum {
    FUNCTIONS = 150,
    LONGEST_BLOCK = 12
};

/* The letters after $ stand for: R and E a register of 64 and 32 bits, B one of 8, X a vector one,
 * I a number, C a condition, G a global, and P a register that is the same throughout the line. */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma) */
static const char *const instructions[] = {
    "add $R, $R",
    "sub $E, $E",
    "xor $R, $R",
    "adc $R, $R",
    "sbb $$$I, $R",
    "inc $R",
    "dec $E",
    "neg $R",
    "imul $R, $R; cmp $R, $R",
    "mul $R; test $R, $R",
    "rol $$1, $R",
    "rcl $$1, $E",
    "shl %cl, $R; cmp $E, $E",
    "cmp $R, $R",
    "test $E, $E",
    "set$C $B",
    "cmov$C $R, $R",
    "stc",
    "cmc",
    "mov $$$I, $E",
    "lea $I($R,$R,4), $R",
    "xchg $R, $R",
    "bswap $R",
    "push $R; pop $R",
    "pushfq; andq $$0x8c1, (%rsp); pop $R",
    "add $G, $R",
    "adc $E, $G",
    "mov %ah, $G",
    "sub $G, %bh",
    "movl $$$I, $G",
    "cmpb $$7, $G",
    "xchg $R, $G",
    "lock xadd $R, $G",
    "push $G; pop $G",
    "imul $$$I, $G, $E; cmp $R, $R",
    "lea $G, $P; incq 8($P); mov ($P), $P",
    "and $$63, $P; push $P; lea $G, $P; add (%rsp), $P; "
    "mov ($P), $P; lea 8(%rsp), %rsp; test $P, $P",
    "movq $R, $X",
    "movq $X, $R",
    "paddq $X, $X",
    "movdqu $G, $X",
    "movups $X, $G",
    "pinsrw $$3, $G, $X",
    "vpxor $G, $X, $X",
    "vpshufd $$27, $G, $X",
    "rorx $$9, $G, $R",
    "shlx $R, $G, $R",
    "lea data(%rip), %rsi; lea data+2048(%rip), %rdi; mov $$$I, %ecx; rep movsb; mov %rax, %rsi; "
    "mov %rbx, %rdi",
    "lea data+512(%rip), %rdi; mov $$150, %ecx; rep stosq; mov %rdx, %rdi",
    "mov $$1000, %eax; syscall; mov %rdx, %rcx; mov %rbx, %r11",
    "call leaf; cmp $R, $R",
    "push $R; call popping_leaf; cmp $R, $R",
    "lea plain_leaf(%rip), $P; call *$P; mov $$$I, $P; cmp $R, $R",
    "call *pointer(%rip); cmp $R, $R",
    "lea 9f(%rip), $P; jmp *$P; ud2; 9: mov $$$I, $P; cmp $R, $R",
    "jrcxz 9f; not $R; 9:",
    "mov $$5, %ecx; 9: adc %rdx, %rax; loop 9b",
    "lea data(%rip), %r10; mov $$$I, %r11d; 9: adc (%r10), %rax; mov %rax, (%r10); lea 2(%r10), "
    "%r10; "
    "dec %r11; jns 9b; mov %rax, %r10"};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

static const char *const wide[] = {"rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rbp", "r8",
                                   "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};
static const char *const narrow[] = {"eax", "ebx",  "ecx",  "edx", "esi",
                                     "r9d", "r10d", "r11d", "r15d"};
static const char *const bytes[] = {"al", "ch", "sil", "r10b", "r11b"};
static const char *const conditions[] = {"o", "b", "ae", "e", "ne", "be", "s", "l", "ge", "g"};

#define ANY(random, list) (list)[g_rand_int_range(random, 0, G_N_ELEMENTS(list))]

static void write_line(GString *text, GRand *random, const char *pattern)
{
    const char *same = ANY(random, wide);
    for (const char *at = pattern; *at != '\0'; at++) {
        if (*at != '$' || *++at == '$') {
            g_string_append_c(text, *at);
        } else if (*at == 'I' || *at == 'G' || *at == 'X') {
            int number = g_rand_int_range(random, 0, *at == 'X' ? 16 : 1000);
            g_string_append_printf(text, "%s%d%s",
                                   *at == 'I'   ? ""
                                   : *at == 'G' ? "data+"
                                                : "%xmm",
                                   number, *at == 'G' ? "(%rip)" : "");
        } else if (*at == 'C') {
            g_string_append(text, ANY(random, conditions));
        } else {
            const char *names[] = {same, ANY(random, wide), ANY(random, narrow),
                                   ANY(random, bytes)};
            g_string_append_printf(text, "%%%s", names[strchr("PREB", *at) - "PREB"]);
        }
    }
    g_string_append_c(text, '\n');
}

/* Flags and registers stay live across its branches and loops. */
static void write_block(GString *text, GRand *random, int depth)
{
    for (int left = g_rand_int_range(random, 1, LONGEST_BLOCK); left > 0; left--) {
        int kind = depth < 3 ? g_rand_int_range(random, 0, 12) : -1;
        if (kind == 0 || kind == 1) {
            write_line(text, random,
                       arena_printf("%s %df", kind == 0 ? "j$C" : "jmp 8f; 8: j$C", depth));
            write_block(text, random, depth + 1);
            g_string_append_printf(text, "%d:\n", depth);
        } else if (kind == 2) {
            g_string_append_printf(text, "movl $4, passes+%d(%%rip); %d:\n", 4 * depth, depth);
            write_block(text, random, depth + 1);
            g_string_append_printf(text, "decl passes+%d(%%rip); jnz %db\n", 4 * depth, depth);
        } else {
            write_line(text, random, ANY(random, instructions));
        }
    }
}

/* Registers come from the end of the data, and go back there. */
static void write_code(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new(
        ".globl data, run; .hidden data; .section .note.GNU-stack; .data; pointer: .quad leaf\n"
        "passes: .zero 16; data: .zero 8192; .text\n"
        "leaf: lea 3(%r10,%r11), %r11; plain_leaf: ret; popping_leaf: add 8(%rsp), %r10; ret $8\n"
        "run: push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15\n");
    for (int part = 0; part < FUNCTIONS; part++) {
        for (size_t i = 0; i < G_N_ELEMENTS(wide) + 1; i++) {
            g_string_append_printf(text,
                                   "movq data+%zu(%%rip), %%xmm%zu; add data+%zu(%%rip), %%%s\n",
                                   8 * i, i, 4096 + 8 * i, wide[i % G_N_ELEMENTS(wide)]);
        }
        write_block(text, random, 0);
        for (size_t i = 0; i < G_N_ELEMENTS(wide); i++) {
            g_string_append_printf(text, "adc %%%s, data+%zu(%%rip); mov $%d, %%%s\n", wide[i],
                                   4096 + 8 * i, part, wide[i]);
        }
    }
    g_string_append(text, "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret\n");
    const char *clear = "xor %eax, %eax\n.irp r, rbx, rcx, rdx, rsi, rdi, rbp, r8, r9, r10, r11, "
                        "r12, r13, r14, r15\n"
                        "mov %rax, %\\r\n.endr\nmovq data+0";
    g_string_replace(text, "movq data+0", clear, 1);
    write_text("code.s", text->str);
}

/* Rank 0 has translations of its own, and the other two share theirs. */
TEST(random_code_computes_what_it_does_natively)
{
    write_text("main.c",
               "#include <stdio.h>\nextern unsigned long data[1024]; void run(void);\n"
               "int main(void) { unsigned long sum = 0;\n"
               "  for (int i = 0; i < 1024; i++) data[i] = (i + 1) * 0x9e3779b97f4a7c15;\n"
               "  for (int pass = 0; pass < 200; pass++) { run();\n"
               "    for (int i = 0; i < 1024; i++) sum = sum * 1000003 + data[i]; }\n"
               "  printf(\"%lx\\n\", sum); }\n");
    for (guint32 seed = 1; seed <= 6; seed++) {
        write_code(seed);
        ran_t native = shell("gcc -O1 -o native main.c code.s && ./native");
        ran_t ran = shell("orrery-cc -O1 -o a main.c code.s && orrery exec -p infiniband -n 3 ./a");
        INSIST(native.status == 0 && strlen(native.out) > 8);
        CHECK_TEXT(ran.out, arena_printf("%s%s%s", native.out, native.out, native.out));
    }
}

/* Each ends with 10^8 additions in a chain. */
TEST(programs_stay_counted_whatever_they_do)
{
    write_cluster(3, "");
    shell("for n in 1 2; do echo \"int value(void) { return $n; }\" | gcc -shared -xc -o $n.so -; "
          "done");
    LIST_FOR_EACH (const char, name,
                   names_split("mend trap jump context fork jit patch load", " ")) {
        exec_ok("-p p.xml -n 3 --set core.clock=1GHz $PROGRAMS/survivor %s", name);
        CHECK_NEAR(value_of("seconds"), 0.1, 0.03);
    }
    exec_ok("-p p.xml -n 1 --set core.clock=1GHz $PROGRAMS/survivor alarm");
    CHECK(value_of("seconds") > 0.1);
    exec_ok("-p p.xml -n 1 --set core.clock=1GHz $PROGRAMS/survivor timer");
    CHECK(value_of("seconds") > 0.1 + 200 * 0.95e-3); /* each handler adds 10^6 */
}

/* Unwinding is a long cycle of unlike steps, with which samples must not fall into step. */
UNLESS_SANITIZED(exceptions_are_caught_and_charged)
{
    write_text("a.cpp",
               "#include <stdexcept>\n#include <string>\n"
               "int main(int, char **argv) { int caught = 0, count = std::stoi(argv[1]);\n"
               "  for (int i = 0; i < count; i++)\n"
               "    try { std::stoi(\"x\"); } catch (const std::invalid_argument &) { caught++; }\n"
               "  return caught != count; }\n");
    INSIST(shell("orrery-cxx -O2 -o a a.cpp").status == 0);
    exec_ok("-p infiniband -n 3 ./a 2000");
    double shorter = value_of("compute");
    exec_ok("-p infiniband -n 3 ./a 8000");
    CHECK_NEAR(value_of("compute"), 4 * shorter, 0.1);
}

TEST(nested_functions_can_be_passed)
{
    write_text(
        "a.c",
        "int apply(int (*volatile f)(void)) { return f(); }\n"
        "int sum(int n) { int get(void) { return n; } return n ? apply(get) + sum(n - 1) : 0; }\n"
        "int main(void) { return sum(50) != 1275; }\n");
    INSIST(shell("orrery-cc -o a a.c").status == 0);
    exec_ok("-p t3e -n 3 ./a");
    exec_ok("-p t3e -n 3 --set cpu.model=none ./a");
}

TEST(a_spin_ends_although_it_is_mostly_in_the_c_library)
{
    write_text(
        "a.c",
        "#include <shmem.h>\n#include <string.h>\nvolatile long flag; char a[20000], b[20000];\n"
        "int main(void) { shmem_init(); int differs = 0;\n"
        "  if (shmem_my_pe() == 0) shmem_long_p((long *)&flag, 1, 1);\n"
        "  else while (!flag) differs |= memcmp(a, b, sizeof a);\n"
        "  shmem_finalize(); return differs; }\n");
    INSIST(shell("orrery-cc -o a a.c").status == 0);
    exec_ok("-p infiniband -s shmem -n 2 --set link.latency=300us --set timeout=60s ./a");
    CHECK(value_of("time") > 0.5e-3 && value_of("time") < 5e-3);
}

UNLESS_SANITIZED(heaps_leave_room_under_a_limit_on_address_space)
{
    ran_t ran =
        shell("ulimit -v 8000000; orrery exec -p infiniband -n 64 $PROGRAMS/loops stream 800000");
    CHECK_EQUAL(ran.status, 0);
}

TEST(a_crash_is_reported_at_the_programs_own_address)
{
    LIST_FOR_EACH (const char, model, names_split("counted none", " ")) {
        ran_t ran =
            shell("orrery exec -p t3e -n 2 --set cpu.model=%s $PROGRAMS/survivor crash", model);
        const char *place = strstr(ran.err, "(Segmentation fault) at survivor+");
        INSIST(place != NULL);
        CHECK_HAS(place, " in crashes");
        CHECK_HAS(shell("addr2line -fe $PROGRAMS/survivor %lx",
                        g_ascii_strtoull(strchr(place, '+') + 1, NULL, 16))
                      .out,
                  "crashes");
    }
}

TEST(an_instruction_that_cannot_be_translated_is_an_error)
{
    ran_t ran = shell("orrery exec -p t3e -n 1 $PROGRAMS/survivor gs");
    CHECK_EQUAL(ran.status, 1);
    CHECK_HAS(ran.err, "cannot translate mov (bytes 65 48) at survivor+0x");
    CHECK_HAS(ran.err, "set cpu.model to measured or none");
}

TEST(a_program_of_an_earlier_release_is_refused)
{
    write_text("a.c", "extern __thread long orrery_work __attribute__((weak)); int main(void) { "
                      "return !orrery_work; }");
    CHECK_HAS(shell("orrery-cc -o a a.c && orrery exec -p t3e -n 1 ./a").err,
              "compile and link it again");
}
