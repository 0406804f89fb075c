/* A run is reused only while the environment variables that it read keep their values. A process
 * tells its supervisor of each by asking about a file of that name under this path. */
#pragma once

#define VARIABLE_PATH "/proc/orrery-variable/"

/* No name has this character. */
#define EVERY_VARIABLE "="

/* The environment that getenv() reads. */
extern char ***variables_source;

void variables_tell(const char *name);

/* For when the supervisor starts to listen: names are then told anew. */
void variables_forget(void);
