#include "runner/launcher/devices.h"

#include "models/mpi/host/host.h"

const device_t *const stack_devices[] = {
#define STACK(name, device, help) device,
#include "runner/job/stacks.def"
#undef STACK
};
