#include "models/libraries/mpi/core/progress.h"

#include "models/hardware/nic/traffic.h"

void task_start(task_t *task)
{
    if (!task->advance(task)) {
        task->next = mpi_self()->tasks;
        mpi_self()->tasks = task;
    }
}

/* The list is taken away while it is walked, since a task may start another, or call back into the
 * program and so into MPI. */
G_GNUC_NO_INLINE static void advance_tasks(mpi_rank_t *self)
{
    task_t *waiting = self->tasks;
    task_t *kept = NULL;
    task_t **kept_end = &kept;
    self->tasks = NULL;
    while (waiting != NULL) {
        task_t *task = waiting;
        waiting = task->next;
        if (!task->advance(task)) {
            *kept_end = task;
            kept_end = &task->next;
        }
    }
    *kept_end = self->tasks;
    self->tasks = kept;
}

void transfer_count(int target, size_t bytes)
{
    mpi_job.messages++;
    mpi_self()->bytes_sent += (double)bytes;
    if (traffic_record != NULL) {
        traffic_count_message(rank_self(), target, bytes);
    }
}

void transfer_send(device_request_t *request)
{
    transfer_count(request->target, request->capacity);
    mpi_job.device->send(mpi_self()->device, request);
}

void transfer_receive(device_request_t *request)
{
    mpi_job.device->receive(mpi_self()->device, request);
}

void progress_wait(void)
{
    mpi_rank_t *self = mpi_self();
    mpi_job.device->progress(self->device, true);
    if (self->tasks != NULL) {
        advance_tasks(self);
    }
}

void progress_poll(void)
{
    /* Handling an event takes time, in which a flood could bring the next one for ever. */
    enum {
        MOST_EVENTS = 1024
    };
    mpi_rank_t *self = mpi_self();
    for (int i = 0; i < MOST_EVENTS && mpi_job.device->progress(self->device, false); i++) {
        advance_tasks(self);
    }
}

void progress_charge_poll(void)
{
    thread_advance(param_read(mpi_job.params, PARAM_MPI_POLL_TIME));
}

void progress_await(const device_request_t *request, bool is_send, bool is_collective)
{
    mpi_rank_t *self = mpi_self();
    self->awaited = request;
    self->awaits_send = is_send;
    self->awaits_collective = is_collective;
}

void progress_until_done(const device_request_t *request, bool is_send)
{
    while (!request->is_done) {
        progress_await(request, is_send, false);
        progress_wait();
    }
    progress_await(NULL, false, false);
}

void task_stop(const task_t *task)
{
    task_t **link = &mpi_self()->tasks;
    while (*link != NULL && *link != task) {
        link = &(*link)->next;
    }
    if (*link != NULL) {
        *link = task->next;
    }
}
