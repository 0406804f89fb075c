/* Info objects, and the hints that communicators, windows, files and sessions take from them. */
#pragma once

#include "models/libraries/mpi/core/handle.h"

/* Accepts MPI_INFO_NULL. */
int info_check(MPI_Info info);

/* NULL if the key is not set, or the handle is not an info object's. */
const char *info_value(MPI_Info info, const char *key);

/* Copies as much of the text as `*room` allows, which may be none, and then says how much room all
 * of it needs. */
int text_return(const char *text, char *to, int *room);

/* Keeps those of the hints that the object's kind knows, in place of earlier values. */
int hints_accept(int handle, MPI_Info info);

/* The value that was accepted, or else the default, which may be NULL. */
const char *hint_of(int handle, const char *key);

/* Makes an info object of all that have a value. */
int hints_publish(int handle, MPI_Info *info_used);
void hints_forget(int handle);
