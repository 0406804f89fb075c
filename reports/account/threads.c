/* Words about the threads that the ranks started. */
#include "reports/account/account.h"
#include "support/arena.h"
#include "support/list.h"

double account_thread_lifetime(const account_t *account)
{
    double sum = 0;
    for (size_t part = 0; account->threads.count > 0 && part < ACCOUNT_PARTS; part++) {
        sum += account->threads.parts->at[part];
    }
    return sum;
}

const char *account_name_threads(const account_t *account)
{
    size_t count = (size_t)account->threads.count;
    return count > 0 ? text_count(count, "other thread") : NULL;
}

const char *account_describe_threads(const account_t *account)
{
    if (account->threads.count == 0) {
        return NULL;
    }
    double lifetime = account_thread_lifetime(account);
    GPtrArray *shares = arena_list();
    for (size_t part = 0; part < ACCOUNT_PARTS; part++) {
        double time = account->threads.parts->at[part];
        if (time > 0) {
            list_add(shares,
                     arena_printf("%s %.1f%%", account_part_names[part], 100 * time / lifetime));
        }
    }
    return arena_printf("%s lived %s on average%s%s", account_name_threads(account),
                        units_format_time(lifetime), shares->len > 0 ? ": " : "",
                        names_join(shares, ", "));
}

const char *account_summarise_threads(const result_t *result)
{
    const account_t *account = result->account;
    const char *others = account_describe_threads(account);
    if (others == NULL || account->parts->at[ACCOUNT_PART_THREADS] == 0) {
        return others;
    }
    return arena_printf("a rank's first thread waited %s for its others; %s",
                        units_format_time(account->parts->at[ACCOUNT_PART_THREADS]), others);
}
