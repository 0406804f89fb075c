/* Watches a user's device for `orrery conform`. It ends a run that could never end, and says what
 * the device has failed to do. Until monitor_wrap(), the other calls do nothing. */
#pragma once

#include "models/libraries/mpi/device.h"

const device_t *monitor_wrap(const device_t *device);

/* From device_accept(), and from a device_receive() that found nothing. */
void monitor_note_match(const device_request_t *receive);
void monitor_note_no_packet(bool has_waited);

/* For when nothing more can happen: fails the run if the device is seen to be the cause. */
void monitor_blame_device(void);

/* The name of the device's call that is running, or NULL. */
const char *monitor_running_call(void);
