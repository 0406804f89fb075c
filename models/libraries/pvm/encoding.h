/* Typed items as the bytes of a message, and what it costs to turn one into the other. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* In a program's memory. The stride is in items, and may be zero or negative. */
typedef struct pvm_items {
    void *address;
    int count, stride, type;
} pvm_items_t;

static inline pvm_items_t pvm_array(const void *address, int count, int type)
{
    return (pvm_items_t){(void *)address, count, 1, type};
}

/* Whether the type is one of PVM's, and the items can be in memory. The rest need that. */
bool pvm_items_are_valid(pvm_items_t items);

size_t pvm_type_bytes(int type);

/* With the padding that follows them. */
size_t pvm_encoded_bytes(int encoding, pvm_items_t items);

/* How many whole items that many bytes hold. */
int pvm_encoded_count(int encoding, int type, size_t bytes);

/* Neither charges anything. Encoding fails if a long does not fit XDR's four bytes. */
bool pvm_encode(int encoding, pvm_items_t items, unsigned char *bytes);
void pvm_decode(int encoding, const unsigned char *bytes, pvm_items_t items);

/* The CPU time of one of those two. */
double pvm_coding_time(int encoding, pvm_items_t items);
