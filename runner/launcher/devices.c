#include "runner/launcher/devices.h"

#include "models/mpi/host/host.h"
#include "models/mpi/slots/slots.h"
#include "offload_sim/mpi_offload.h"

const device_t *const stack_devices[] = {
#define STACK(name, device, help) device,
#include "runner/job/stacks.def"
#undef STACK
};
