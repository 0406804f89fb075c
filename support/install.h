/* Where Orrery's own files are: found from the running program, so the tree can be moved. */
#pragma once

/* The absolute path of a file given relative to the folder above bin/. */
const char *install_path(const char *relative);
