#pragma once

/* The bytes that runs may use: what the kernel can spare, within the limits of this process's
 * control groups. `root` is where /proc and /sys are. Infinite if neither is known. */
double memory_available(const char *root);
