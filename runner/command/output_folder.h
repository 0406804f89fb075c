#ifndef ORRERY_COMMAND_OUTPUT_FOLDER_H
#define ORRERY_COMMAND_OUTPUT_FOLDER_H

#include "support/error.h"

/* Takes a folder for this command, until it exits. The folder must be new, empty or Orrery's, and
 * not in use. */
bool output_folder_claim(const char *folder, GError **error);

/* Removes what an earlier command wrote there, and nothing else. */
bool output_folder_clear(const char *folder, GError **error);

#endif
