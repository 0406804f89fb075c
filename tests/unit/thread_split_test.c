/* The other threads' split, from a launcher's record through a manifest to the report. */
#include "reports/account/account.h"
#include "reports/report.h"
#include "study/store.h"
#include "support/files.h"
#include "tests/harness/harness.h"
#include "tools/orrery/run/account.h"

/* One rank, whose run takes 4 s. Stores it in out/, and returns the report's page. */
static const char *report_on(int other_threads, bool is_explained, const result_t **stored)
{
    launch_t *launch = arena_alloc(launch_size(&(launch_t){.ranks = 1, .has_detail = true}));
    launch->ranks = 1;
    launch->has_detail = launch->has_account = true;
    launch->parts[PART_COMPUTE] = launch->parts[PART_CORE] = 3;
    launch->parts[other_threads > 0 ? PART_THREADS : PART_LATE] = 1;
    memcpy(launch_detail(launch)->parts[0], launch->parts, sizeof launch->parts);
    launch->other_threads = other_threads;
    launch->thread_parts[PART_COMPUTE] = launch->thread_parts[PART_MEMORY] = 1.2;
    launch->thread_parts[PART_THREADS] = 0.8;

    study_t *study = study_new();
    result_t *result = result_new(1);
    account_t *account = ARENA_COPY(account_t, account_from_launch(launch, is_explained));
    account->is_explained = is_explained;
    result->account = account;
    result->status = STATUS_OK;
    result_set_cell(result, "experiment", "e");
    result_add_metric(result, "time", 4, "s");
    list_add(study->results, result);
    list_add(study->experiments,
             ARENA_MAKE(experiment_t, .name = "e", .title = "", .description = "", .baseline = ""));
    INSIST(tree_remove("out", NULL) && folder_create("out", NULL) &&
           store_save(study, "out", NULL));
    study = store_load("out/" MANIFEST_NAME, NULL);
    INSIST(study != NULL && report_write(study, "out", arena_list(), NULL) != NULL);
    *stored = study->results->pdata[0];
    return read_text("out/report.html");
}

TEST(a_run_without_threads_shows_none)
{
    const result_t *result = NULL;
    CHECK_LACKS(report_on(0, false, &result), "thread");
    CHECK_LACKS(report_on(0, true, &result), "thread");
    CHECK_LACKS(read_text("out/" EXPLAIN_CSV_NAME), "thread");
    CHECK(account_summarise_threads(result) == NULL);
}

TEST(other_threads_get_a_row_with_shares_of_their_lifetime)
{
    const result_t *result = NULL;
    const char *page = report_on(7, false, &result);
    CHECK_HAS(page, "thread wait");
    CHECK_HAS(page, "25.0%");
    CHECK_HAS(page, "1, 7 other threads");
    CHECK_HAS(page, "40.0%");
    CHECK_LACKS(page, "sleep and noise");
    CHECK_TEXT(account_summarise_threads(result),
               "a rank's first thread waited 1 s for its others; 7 other threads lived 2 s on "
               "average: compute 60.0%, thread wait 40.0%");
}

TEST(an_explanation_gives_other_threads_a_line_and_a_bar)
{
    const result_t *result = NULL;
    CHECK_HAS(report_on(7, true, &result), "7 other threads lived 2 s");
    const char *numbers = read_text("out/" EXPLAIN_CSV_NAME);
    CHECK_HAS(numbers, "1,rank,0,thread wait,1,s\n");
    CHECK_HAS(numbers, "1,threads,,count,7,\n");
    CHECK_HAS(numbers, "1,threads,compute,memory,1.2,s\n");
    const tiles_t *picture = account_draw_ranks(result);
    const GPtrArray *tiles = ((const tile_panel_t *)picture->panels->pdata[0])->tiles;
    const tile_t *top = tiles->pdata[tiles->len - 1];
    CHECK(top->from.x > 0.5 && top->to.x <= picture->x.most);
    CHECK_NEAR(top->from.y, 1.2, 1e-12);
    CHECK_NEAR(top->to.y, 2, 1e-12);
    CHECK_TEXT(picture->legend->pdata[(guint)top->value], "thread wait");
}
