/* The address sanitizer knows only the host thread's stack. */
#include "runtime/kernel/internal.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

/* In place of the sanitizer's own, which fails under a rank's thread pointer. */
__attribute__((visibility("hidden"), no_sanitize_address)) void __asan_handle_no_return(void)
{
}
#else
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes) ((void)(start), (void)(bytes))
#endif

enum {
    FRAMES_BYTES = 32 << 10
};

void sanitizer_forget_frames(const char *near)
{
    ASAN_UNPOISON_MEMORY_REGION(near - FRAMES_BYTES, (size_t)2 * FRAMES_BYTES);
}
