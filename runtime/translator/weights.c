#include "models/hardware/core/counter.h"

#include "models/hardware/core/cpu.h"
#include "runtime/x86_64/blocks.h"

static void *(*model_of)(const void *code);

void cpu_share_weights(void *(*find_model)(const void *code))
{
    model_of = find_model;
}

/* Every rank has a copy of the same code, so they can share one table. */
static uint16_t *find_by_content(const unsigned char *code, size_t size, uintptr_t callback)
{
    static GHashTable *tables;
    g_autoptr(GBytes) key = g_bytes_new_static(code, size);
    tables = tables != NULL ? tables : g_hash_table_new(g_bytes_hash, g_bytes_equal);
    uint16_t *weights = g_hash_table_lookup(tables, key);
    if (weights == NULL) {
        weights = g_new0(uint16_t, blocks_count_weights(size));
        blocks_weigh(code, size, callback, weights);
        g_hash_table_insert(tables, g_bytes_new(code, size), weights);
    }
    return weights;
}

static uint16_t *find_weights(unsigned char *code, size_t size, uintptr_t callback)
{
    static GHashTable *tables;
    void *model = model_of != NULL ? model_of(code) : NULL;
    tables = tables != NULL ? tables : g_hash_table_new(NULL, NULL);
    uint16_t *weights = model != NULL ? g_hash_table_lookup(tables, model) : NULL;
    if (weights == NULL) {
        weights = find_by_content(code, size, callback);
        g_hash_table_insert(tables, model, weights);
    }
    return weights;
}

const uint16_t *orrery_block_weights(unsigned char *code, const unsigned char *code_end,
                                     uintptr_t callback)
{
    static GMutex lock;
    bool from_program = cpu_pause();
    g_mutex_lock(&lock);
    const uint16_t *weights = find_weights(code, (size_t)(code_end - code), callback);
    if (from_program && !cpu_needs_counter()) {
        blocks_erase_calls(code, code_end, callback);
    }
    g_mutex_unlock(&lock);
    cpu_resume(from_program);
    return weights;
}
