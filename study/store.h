/* A study on disk: manifest.json, and runs/ID/orrery-result.json as each run ends. */
#pragma once

#include "study/study.h"

#define MANIFEST_NAME "manifest.json"
#define RESULT_NAME "orrery-result.json"
#define TRACE_NAME "trace.json"
#define RUNS_NAME "runs"
#define KEPT_NAME "kept"

enum {
    STORE_HASH_DIGITS = 32
};

bool store_is_hash(const char *text);

const char *store_run_folder(const char *folder, const result_t *result);

/* Where a finished run waits while it has no number. */
const char *store_kept_folder(const char *folder, const char *hash);

/* The manifest also holds the text of every input file read so far. */
bool store_save(const study_t *study, const char *folder, GError **error);

json_t *store_pack_result(const result_t *result);
result_t *store_unpack_result(json_t *value);

/* How the run with that result's inputs ended, and where its files are; NULL if the folder of
 * results has no such run. */
const result_t *store_find_result(const char *folder, const result_t *result,
                                  const char **run_folder);

bool store_is_manifest(const char *path);

/* Reads a manifest, with the runs that ended after it was last written. Its input files take the
 * place of those on disk from now on. NULL on error. */
study_t *store_load(const char *path, GError **error);
