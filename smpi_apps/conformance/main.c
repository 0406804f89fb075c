#include "conformance.h"

enum {
    STRETCH = 4093 /* a prime, so that no chunk or packet size hides a shift */
};

int rank, ranks, left, right;
int sizes[MOST_SIZES] = {0, 1, 20000}, size_count = 3;

static unsigned seed;

static union block {
    union block *next;
    max_align_t alignment;
} * blocks;

int greatest_size(void)
{
    int greatest = 0;
    for (int i = 0; i < size_count; i++) {
        greatest = sizes[i] > greatest ? sizes[i] : greatest;
    }
    return greatest;
}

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

void free_all(void)
{
    for (union block *block = blocks; block != NULL; block = blocks) {
        blocks = block->next;
        free(block);
    }
}

/* A pattern repeats a stretch of one run of noise, which starts at its label. No byte is zero. */
static const unsigned char *stretch_of(int label)
{
    static unsigned char noise[2 * STRETCH];
    unsigned state = 1;
    for (int i = 0; noise[LENGTH(noise) - 1] == 0; i++) {
        noise[i] = (unsigned char)(1 + rand_r(&state) % 255);
    }
    return noise + label % STRETCH;
}

static size_t piece_of(int bytes_left)
{
    return (size_t)(bytes_left < STRETCH ? bytes_left : STRETCH);
}

unsigned char *pattern(int bytes, int label)
{
    unsigned char *data = allocate(bytes, 1);
    for (int at = 0; at < bytes; at += STRETCH) {
        memcpy(data + at, stretch_of(label), piece_of(bytes - at));
    }
    return data;
}

bool has_pattern(const void *data, int bytes, int label)
{
    for (int at = 0; at < bytes; at += STRETCH) {
        if (memcmp((const char *)data + at, stretch_of(label), piece_of(bytes - at)) != 0) {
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
    } checks[] = {
#define CONFORMS(name, claim) {#name, test_##name},
#include "checks.def"
    };
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
    CHECK(provided == MPI_THREAD_SERIALIZED);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    CHECK_THAT(argc > 1 && 3 * argc <= MOST_SIZES && ranks <= MOST_RANKS,
               "give a check and at most %d sizes, on at most %d ranks", MOST_SIZES / 3 - 2,
               MOST_RANKS);
    left = (rank + ranks - 1) % ranks;
    right = (rank + 1) % ranks;
    for (int i = 2; i < argc; i++) {
        for (int offset = -1; offset <= 1; offset++) {
            sizes[size_count++] = (int)strtol(argv[i], NULL, 10) + offset;
        }
    }
    bool is_known = false;
    for (int i = 0; i < LENGTH(checks); i++) {
        if (strcmp(argv[1], "all") == 0 || strcmp(argv[1], checks[i].name) == 0) {
            is_known = true;
            seed = orrery_seed();
            checks[i].run();
            MPI_Barrier(WORLD);
            free_all();
        }
    }
    CHECK_THAT(is_known, "there is no check '%s'", argv[1]);
    MPI_Finalize();
    return 0;
}
