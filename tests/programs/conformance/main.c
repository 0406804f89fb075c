#include "conformance.h"

int rank, ranks, left, right;
int sizes[MOST_SIZES] = {0, 1, 20000}, size_count = 3;

static unsigned seed;

static union block {
    union block *next;
    max_align_t alignment;
} * blocks;

int draw(int limit)
{
    return rand_r(&seed) % limit;
}

void *allocate(int count, size_t size)
{
    union block *block = calloc(1, sizeof *block + (size_t)count * size);
    CHECK(block != NULL);
    block->next = blocks;
    blocks = block;
    return block + 1;
}

static unsigned char byte_of(int label, int index)
{
    return (unsigned char)(label * 31 + index * 7 + index / 251 + 1);
}

unsigned char *pattern(int bytes, int label)
{
    unsigned char *data = allocate(bytes, 1);
    for (int i = 0; i < bytes; i++) {
        data[i] = byte_of(label, i);
    }
    return data;
}

bool has_pattern(const void *data, int bytes, int label)
{
    for (int i = 0; i < bytes; i++) {
        if (((const unsigned char *)data)[i] != byte_of(label, i)) {
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } parts[] = {{"traffic", test_traffic},
                 {"requests", test_requests},
                 {"datatypes", test_datatypes},
                 {"collectives", test_collectives},
                 {"communicators", test_communicators},
                 {"windows", test_windows},
                 {"files", test_files}};
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    CHECK(provided == MPI_THREAD_FUNNELED);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    CHECK(ranks <= MOST_RANKS && 3 * argc <= MOST_SIZES);
    left = (rank + ranks - 1) % ranks;
    right = (rank + 1) % ranks;
    for (int i = 2; i < argc; i++) {
        for (int offset = -1; offset <= 1; offset++) {
            sizes[size_count++] = (int)strtol(argv[i], NULL, 10) + offset;
        }
    }
    for (int i = 0; i < LENGTH(parts); i++) {
        seed = orrery_seed();
        if (strcmp(argv[1], "all") == 0 || strcmp(argv[1], parts[i].name) == 0) {
            parts[i].run();
        }
        MPI_Barrier(WORLD);
        for (union block *block = blocks; block != NULL; block = blocks) {
            blocks = block->next;
            free(block);
        }
    }
    MPI_Finalize();
    return 0;
}
