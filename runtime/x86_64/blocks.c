#include "runtime/x86_64/blocks.h"

#include "models/hardware/core/counter.h"

#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    CALL_OPCODE = 0xe8, /* x86-64: followed by a 32-bit offset from the next instruction */
    CALL_BYTES = 5,
    LAST_BLOCK_BYTES = 16 /* for a block whose end cannot be told */
};

static bool calls(const unsigned char *at, uintptr_t callback)
{
    int32_t offset = 0;
    memcpy(&offset, at + 1, sizeof offset);
    return *at == CALL_OPCODE && (intptr_t)(callback - (uintptr_t)(at + CALL_BYTES)) == offset;
}

/* Code that follows a return belongs to no block, and may be a whole uncounted library. */
static size_t block_bytes(const unsigned char *start, const unsigned char *next_call)
{
    size_t bytes = (size_t)(next_call - start);
    return bytes <= UINT16_MAX ? bytes : LAST_BLOCK_BYTES;
}

size_t blocks_count_weights(size_t code_bytes)
{
    return code_bytes / COUNTER_CODE_BYTES_PER_ENTRY + 1;
}

void blocks_weigh(const unsigned char *code, size_t size, uintptr_t callback, uint16_t *weights)
{
    const unsigned char *block = NULL;
    for (const unsigned char *at = code; at + CALL_BYTES <= code + size; at++) {
        if (!calls(at, callback)) {
            continue;
        }
        if (block != NULL && at >= block) {
            weights[(block - code) / COUNTER_CODE_BYTES_PER_ENTRY] =
                at > block ? (uint16_t)block_bytes(block, at) : 1;
        }
        block = at + CALL_BYTES;
        weights[(block - code) / COUNTER_CODE_BYTES_PER_ENTRY] = LAST_BLOCK_BYTES;
    }
}

void blocks_erase_calls(unsigned char *code, const unsigned char *code_end, uintptr_t callback)
{
    static const unsigned char no_operation[CALL_BYTES] = {0x0f, 0x1f, 0x44, 0x00, 0x00};
    unsigned char *page = code - (uintptr_t)code % (uintptr_t)sysconf(_SC_PAGESIZE);
    if (mprotect(page, (size_t)(code_end - page), PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
        return;
    }
    for (unsigned char *at = code; at + CALL_BYTES <= code_end; at++) {
        if (calls(at, callback)) {
            memcpy(at, no_operation, CALL_BYTES);
        }
    }
    mprotect(page, (size_t)(code_end - page), PROT_READ | PROT_EXEC);
}
