/* A study on disk: manifest.json, and runs/ID/orrery-result.json as each run ends. */
#ifndef ORRERY_REPORTS_STORE_H
#define ORRERY_REPORTS_STORE_H

#include "reports/study.h"

#define MANIFEST_NAME "manifest.json"

const char *store_run_folder(const char *folder, const result_t *result);

/* The manifest also holds the text of every input file read so far. */
bool store_save(const study_t *study, const char *folder, GError **error);
bool store_save_result(const result_t *result, const char *folder, GError **error);

bool store_is_manifest(const char *path);

/* Reads a manifest, with the runs that ended after it was last written. Its input files take the
 * place of those on disk from now on. NULL on error. */
study_t *store_load(const char *path, GError **error);

#endif
