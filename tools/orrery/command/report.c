/* orrery report: redraws one result folder, joins shards, or merges and compares several. */
#include "reports/report.h"
#include "study/store.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/list.h"
#include "tools/orrery/command/command.h"
#include "tools/orrery/command/join.h"
#include "tools/orrery/command/output_folder.h"
#include "tools/orrery/sweep/sweep.h"

#include <string.h>

static const char *folder_of(const char *operand)
{
    return g_str_has_suffix(operand, MANIFEST_NAME) ? path_folder(operand) : operand;
}

/* The folder's own name, unless another has it too. */
static const char *label_of(const GPtrArray *folders, const char *folder)
{
    const char *name = path_name(path_absolute(folder));
    LIST_FOR_EACH (const char, other, folders) {
        if (other != folder && g_str_has_suffix(path_absolute(other), arena_printf("/%s", name))) {
            return folder;
        }
    }
    return name;
}

/* NULL on error. */
static GPtrArray *load_all(const GPtrArray *folders, GError **error)
{
    GPtrArray *studies = arena_list();
    GPtrArray *seen = arena_list();
    LIST_FOR_EACH (const char, folder, folders) {
        if (names_contain(seen, path_absolute(folder))) {
            return FAIL_NULL(error, PLACE_NONE, "'%s' is given twice; name each folder once",
                             folder);
        }
        list_add(seen, path_absolute(folder));
        study_t *study = store_load(path_join(folder, MANIFEST_NAME), error);
        if (study == NULL) {
            return NULL;
        }
        list_add(studies, study);
    }
    return studies;
}

/* NULL on error. */
static study_t *merge(const GPtrArray *sources, const GPtrArray *studies, const char *folder,
                      GError **error)
{
    bool is_alone = studies->len == 1;
    study_t *study = is_alone ? studies->pdata[0] : study_new();
    for (guint i = 0; !is_alone && i < studies->len; i++) {
        study_merge(study, studies->pdata[i], label_of(sources, sources->pdata[i]));
    }
    bool in_place =
        is_alone && strcmp(path_absolute(folder), path_absolute(sources->pdata[0])) == 0;
    if (in_place) {
        return output_folder_claim(folder, error) ? study : NULL;
    }
    bool is_ready = output_folder_claim_as(folder, FOLDER_OF_REPORTS, "-o", error) &&
                    output_folder_clear_reports(folder, error) && store_save(study, folder, error);
    return is_ready ? study : NULL;
}

int command_report(const options_t *options, GError **error)
{
    GPtrArray *sources = arena_list();
    LIST_FOR_EACH (const char, operand, options->operands) {
        list_add(sources, folder_of(operand));
    }
    if (sources->len == 0) {
        error_set(error, PLACE_NONE, "give one or more folders that 'orrery run' wrote");
        return EXIT_BAD_INPUT;
    }
    const GPtrArray *studies = load_all(sources, error);
    if (studies == NULL) {
        return EXIT_BAD_INPUT;
    }
    bool has_shards = false;
    LIST_FOR_EACH (const study_t, study, studies) {
        has_shards = has_shards || sweep_is_in_shards(study);
    }
    const char *folder = has_shards ? "results/joined" : "results/comparison";
    if (options->output != NULL) {
        folder = options->output;
    } else if (sources->len == 1) {
        folder = sources->pdata[0];
    }
    const study_t *study = has_shards ? join_shards(sources, studies, folder, error)
                                      : merge(sources, studies, folder, error);
    if (study == NULL) {
        return EXIT_BAD_INPUT;
    }
    const report_t *report = report_write(study, folder, options->formats, error);
    if (report != NULL) {
        report_print(report, stdout);
    }
    return report != NULL && report_is_clean(report) && !sweep_is_in_shards(study)
               ? EXIT_DONE
               : EXIT_RUN_FAILED;
}
