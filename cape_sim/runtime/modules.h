/* The program and its libraries, as they are loaded. The system's are the C library, the dynamic
 * linker and the OpenMP runtimes: each node has their state to itself. */
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

bool modules_is_system_code(const void *address);

/* Each segment of that type in the other modules, in the same order every time. */
typedef void (*part_visitor_t)(const struct dl_phdr_info *module, const Elf64_Phdr *part,
                               void *data);
void modules_visit_parts(Elf64_Word type, part_visitor_t visit, void *data);

/* The calling thread's threadprivate variables. */
size_t modules_private_bytes(void);
void modules_save_private(void *memory);
void modules_load_private(const void *memory);

/* Copies thread 0's to where thread 0 has them, for a thread that has pointers to them. */
void modules_note_first_thread(void);
void modules_load_private_of_first_thread(const void *memory);

/* A checksum of them, which shows whether they have been written. */
uint64_t modules_sum_private_of_first_thread(void);
