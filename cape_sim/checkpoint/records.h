/* A checkpoint as DICKPT sends it, with the sizes of a 32-bit x86.
 *
 *   stamp      4 bytes
 *   registers  68 bytes (assumed), which here carry the rest of the header
 *   records    none crosses a page, and a 4-byte marker comes before each change of kind:
 *                word  address, word          8 bytes
 *                run   address, length, data  8 + length
 *                page  address, data          4100
 *   L          as in checkpoint.h; the original had no reductions */
#pragma once

#include <glib.h>

GBytes *records_encode(GBytes *checkpoint);
GBytes *records_decode(GBytes *records);
