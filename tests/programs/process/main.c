/* Usage: process PART... */
#include "suite.h"

int rank;

void meet(void)
{
    MPI_Barrier(WORLD);
}

int count_same(const char *text)
{
    char own[256] = "";
    char all[4][sizeof own];
    int count = 0;
    snprintf(own, sizeof own, "%s", text);
    MPI_Allgather(own, sizeof own, MPI_CHAR, all, sizeof own, MPI_CHAR, WORLD);
    for (int i = 0; i < LENGTH(all); i++) {
        count += strcmp(all[i], own) == 0;
    }
    return count;
}

const char *first_line_of(const char *path)
{
    static char line[256];
    FILE *file = fopen(path, "r");
    CHECK_THAT(file != NULL && fgets(line, sizeof line, file) != NULL, "cannot read %s", path);
    fclose(file);
    line[strcspn(line, "\n")] = '\0';
    return line;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } parts[] = {{"state", test_library_state},    {"descriptors", test_descriptors},
                 {"children", test_children},      {"signals", test_signals},
                 {"timers", test_timers},          {"names", test_names},
                 {"clocks", test_clocks},          {"timeouts", test_timeouts},
                 {"entropy", print_entropy},       {"one-file", open_one_file},
                 {"helpers", test_helpers},        {"pieces", write_in_pieces},
                 {"opened", test_opened_libraries}};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    for (int word = 1; word < argc; word++) {
        int i = 0;
        while (i < LENGTH(parts) && strcmp(parts[i].name, argv[word]) != 0) {
            i++;
        }
        CHECK(i < LENGTH(parts));
        parts[i].run();
    }
    return MPI_Finalize();
}
