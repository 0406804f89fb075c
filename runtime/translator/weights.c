#include "models/hardware/core/counter.h"
#include "models/hardware/core/cpu.h"
#include "runtime/launch/program.h"
#include "runtime/x86_64/blocks.h"

/* Every copy maps the template's code, so that is weighed and patched once for them all. */
const uint16_t *orrery_block_weights(unsigned char *code, const unsigned char *code_end,
                                     uintptr_t callback)
{
    static GMutex lock;
    static GHashTable *tables;
    bool from_program = cpu_pause();
    g_mutex_lock(&lock);
    size_t size = (size_t)(code_end - code);
    location_t at = program_locate(code);
    if (at.module != NULL) {
        callback -= (uintptr_t)code;
        code = (unsigned char *)program_loader->template + at.module->offset + at.offset;
        callback += (uintptr_t)code;
    }
    tables = tables != NULL ? tables : g_hash_table_new(NULL, NULL);
    uint16_t *weights = at.module != NULL ? g_hash_table_lookup(tables, at.module) : NULL;
    if (weights == NULL) {
        weights = g_new0(uint16_t, blocks_count_weights(size));
        blocks_weigh(code, size, callback, weights);
        g_hash_table_insert(tables, (void *)at.module, weights);
    }
    if (from_program && !cpu_needs_counter()) {
        blocks_erase_calls(code, code + size, callback);
    }
    g_mutex_unlock(&lock);
    cpu_resume(from_program);
    return weights;
}
