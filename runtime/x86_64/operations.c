#include "runtime/x86_64/operations.h"

#include <string.h>

typedef struct family {
    const char *prefixes; /* each followed by a space */
    operation_t operation;
} family_t;

/* The first family that matches counts, and the last takes the rest. */
static const family_t integer_families[] = {
    {"movsx movbe ", OP_INTEGER},
    {"popcnt imul mul crc32 pdep pext bsf bsr shld shrd ", OP_MULTIPLY},
    {"movsb movsw movsd movsq stos lods cmps scas cmpxchg mfence lfence pause rdtsc rdrand rdseed "
     "cpuid xgetbv xsave xrstor fxsave fxrstor ldmxcsr stmxcsr vldmxcsr vstmxcsr popf syscall ",
     OP_MICROCODE},
    {"mov push pop nop endbr prefetch vzero sfence fwait ", OP_MOVE},
    {"div idiv ", OP_DIVIDE},
    {"", OP_INTEGER}};

static const family_t vector_families[] = {
    {"fmadd fmsub fnmadd fnmsub dpp ", OP_FLOAT_FMA},
    {"add sub hadd hsub round rndscale fadd fsub fiadd fisub ", OP_FLOAT_ADD},
    {"mul pmul pmadd rcp rsqrt fmul fimul aes sha pclmul psad scalef ", OP_FLOAT_MULTIPLY},
    {"div fdiv fidiv ", OP_FLOAT_DIVIDE},
    {"sqrt fsqrt ", OP_FLOAT_ROOT},
    {"fsin fcos fptan fpatan fyl2x f2xm1 fprem fscale ", OP_TRANSCENDENTAL},
    {"cvt movmsk pmovmsk comis ucomis ptest pextr pinsr kmov kortest fild fist fcom fucom pcmpistr "
     "pcmpestr ",
     OP_CONVERT},
    {"shuf pshuf unpck punpck pack perm insert extract palignr align movhl movlh movhp movlp pmov "
     "pslldq psrldq compress expand pcompress pexpand ",
     OP_SHUFFLE},
    {"mov lddqu broadcast pbroadcast fld fst fxch ", OP_MOVE},
    {"", OP_VECTOR}};

static bool has_prefix_among(const char *name, const char *prefixes)
{
    for (const char *end = NULL; (end = strchr(prefixes, ' ')) != NULL; prefixes = end + 1) {
        if (*name == *prefixes && strncmp(name, prefixes, (size_t)(end - prefixes)) == 0) {
            return true;
        }
    }
    return false;
}

operation_t operation_named(const char *name, bool is_vector)
{
    const family_t *family = is_vector ? vector_families : integer_families;
    name += is_vector && *name == 'v';
    while (*family->prefixes != '\0' && !has_prefix_among(name, family->prefixes)) {
        family++;
    }
    return family->operation;
}
