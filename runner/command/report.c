/* orrery report: redraws one result folder, or merges and compares several. */
#include "reports/report.h"
#include "reports/store.h"
#include "runner/command/command.h"
#include "runner/command/output_folder.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/list.h"

#include <string.h>

static const char *folder_of(const char *operand)
{
    return g_str_has_suffix(operand, MANIFEST_NAME) ? arena_take(g_path_get_dirname(operand))
                                                    : operand;
}

/* The folder's own name, unless another has it too. */
static const char *label_of(const GPtrArray *operands, const char *operand)
{
    const char *name = arena_take(g_path_get_basename(path_absolute(folder_of(operand))));
    LIST_FOR_EACH (const char, other, operands) {
        if (other != operand &&
            g_str_has_suffix(path_absolute(folder_of(other)), arena_printf("/%s", name))) {
            return folder_of(operand);
        }
    }
    return name;
}

static study_t *load_all(const GPtrArray *operands, GError **error)
{
    study_t *merged = study_new();
    GPtrArray *seen = arena_list();
    LIST_FOR_EACH (const char, operand, operands) {
        if (names_contain(seen, path_absolute(folder_of(operand)))) {
            error_set(error, PLACE_NONE, "'%s' is given twice; name each folder once", operand);
            return NULL;
        }
        list_add(seen, path_absolute(folder_of(operand)));
        study_t *study = store_load(path_join(folder_of(operand), MANIFEST_NAME), error);
        if (study == NULL || operands->len == 1) {
            return study;
        }
        study_merge(merged, study, label_of(operands, operand));
    }
    return merged;
}

/* Runs take time to make, so a report never replaces another folder's. */
static bool prepare_new_folder(const study_t *study, const char *folder, GError **error)
{
    if (g_file_test(path_join(folder, "runs"), G_FILE_TEST_EXISTS)) {
        return FAIL(error, "'%s' holds the results of runs; choose another folder with -o", folder);
    }
    return output_folder_clear(folder, error) && store_save(study, folder, error);
}

int command_report(const options_t *options, GError **error)
{
    const GPtrArray *operands = options->operands;
    if (operands->len == 0) {
        error_set(error, PLACE_NONE, "give one or more folders that 'orrery run' wrote");
        return EXIT_BAD_INPUT;
    }
    const char *first = folder_of(operands->pdata[0]);
    const char *folder = options->output != NULL ? options->output
                         : operands->len == 1    ? first
                                                 : "results/comparison";
    bool in_place = operands->len == 1 && strcmp(path_absolute(folder), path_absolute(first)) == 0;
    const study_t *study = load_all(operands, error);
    if (study == NULL || !output_folder_claim(folder, error) ||
        (!in_place && !prepare_new_folder(study, folder, error))) {
        return EXIT_BAD_INPUT;
    }
    const report_t *report = report_write(study, folder, options->formats, error);
    if (report != NULL) {
        report_print(report, stdout);
    }
    return report != NULL && report_is_clean(report) ? EXIT_DONE : EXIT_RUN_FAILED;
}
