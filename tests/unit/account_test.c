#include "study/store.h"
#include "tests/harness/harness.h"

#define PARTS "[1.0, 2.0, 0.0, 0.0, 0.0, 0.0]"
#define WAITING "[1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0]"
#define SPLIT "[0.5, 0.0, 0.25, 0.25, 0.0]"

static json_t *parse(const char *text)
{
    harness_set_context(text);
    return json_loads(arena_take(g_strdelimit(g_strdup(text), "'", '"')), 0, NULL);
}

TEST(an_account_is_stored_as_it_was_read)
{
    static const char *const accounts[] = {
        "{'parts': " PARTS ", 'busiest': []}",
        "{'parts': " PARTS ", 'compute': " SPLIT ", 'ranks': [" PARTS "], 'ranks_compute': [" SPLIT
        "]}",
        "{'parts': " WAITING ", 'ranks': [" PARTS ", " WAITING
        "], 'threads': {'count': 2, 'parts': " WAITING ", 'compute': " SPLIT "}}",
        "{'ideal': 0.0, 'tolerance': null, 'explained': true}",
        "{'parts': " PARTS ", 'ranks': [" PARTS "], 'message': {'bytes': 8.0, 'peer': 1}}",
        "{'parts': " PARTS
        ", 'busiest': [{'name': 'a', 'limit': 'b', 'time': 1.0}], 'ranks': [" PARTS "], "
        "'traffic': {'group': 1, 'bytes': [[0.0]]}, 'timeline': {'stride': 1, 'bin': 0.5, 'rows': "
        "['cow']}, "
        "'message': {'bytes': 8.0, 'peer': 1, 'latency': 2.0, 'local': false, 'stages': [{'name': "
        "'a', 'time': 2.0}]}, "
        "'sensitivity': [{'name': 'a', 'value': '1', 'half': null, 'double': 3.0}], "
        "'idle': [{'name': 'a', 'reason': 'b'}], 'ideal': 1.0, 'tolerance': 2.0, 'explained': "
        "true}"};
    for (size_t i = 0; i < G_N_ELEMENTS(accounts); i++) {
        json_auto_t *value = parse(accounts[i]);
        const account_t *account = account_unpack(value);
        INSIST(value != NULL && account != NULL);
        json_auto_t *packed = account_pack(account);
        CHECK(json_equal(packed, value));
    }
}

TEST(a_missing_key_never_reads_as_zero)
{
    static const char *const damaged[] = {
        "{'parts': [1.0]}",
        "{'compute': " SPLIT "}",
        "{'parts': " PARTS ", 'compute': " SPLIT ", 'ranks': [" PARTS "]}",
        "{'ranks': [" PARTS "]}",
        "{'parts': " PARTS ", 'threads': {'count': 2}}",
        "{'threads': {'count': 2, 'parts': " PARTS ", 'compute': " SPLIT "}}",
        "{'busiest': [{'name': 'a', 'limit': 'b'}]}",
        "{'message': {'peer': 1}}",
        "{'message': {'bytes': 8.0, 'peer': 1, 'stages': []}}",
        "{'timeline': {'stride': 1, 'rows': []}}"};
    CHECK(isnan(account_unpack(parse("{'explained': true}"))->ideal));
    for (size_t i = 0; i < G_N_ELEMENTS(damaged); i++) {
        const result_t *result =
            store_unpack_result(parse(arena_printf("{'status': 'ok', 'account': %s}", damaged[i])));
        CHECK(!result_is_ok(result));
        CHECK_HAS(result->message, "damaged");
    }
}
