#include "runtime/launch/devices.h"

#include "cape_sim/monitor/library.h"
#include "models/libraries/aplib/library.h"
#include "models/libraries/mpi/host/host.h"
#include "models/libraries/mpi/slots/slots.h"
#include "models/libraries/pvm/library.h"
#include "offload_sim/mpi_offload.h"

const stack_parts_t stack_parts[] = {
#define STACK(name, interface, device, library, help) {name, device, library},
#include "config/catalog/stacks.def"
#undef STACK
};
