/* Basic blocks in machine code. The compiler starts each with a call, so a block lies between two.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

size_t blocks_count_weights(size_t code_bytes);

/* Fills in the zeroed table of orrery_block_weights(). */
void blocks_weigh(const unsigned char *code, size_t size, uintptr_t callback, uint16_t *weights);

/* So that the measured model times the program and not the counter, and none is quick. */
void blocks_erase_calls(unsigned char *code, const unsigned char *code_end, uintptr_t callback);
