/* One value, as --set gives it, for a parameter of each form. */
#include "config/params/params.h"
#include "tests/fuzz/fuzz.h"

static void check_setting(const setting_t *setting, const char *text)
{
    g_autoptr(GError) error = NULL;
    setting_value_t value;
    setting_value_t again;
    bool is_valid = setting_parse(setting, text, true, &value, &error);
    g_assert(is_valid == (error == NULL));
    if (is_valid) {
        g_assert(!isnan(value.number));
        g_assert(setting->kind == SETTING_SHAPE || *setting_format(setting, value.number) != '\0');
        g_assert(!value.is_factor || setting_parse(setting, value.text, true, &again, NULL));
    }
}

void fuzz_one(const char *bytes, G_GNUC_UNUSED size_t size)
{
    quantity_t quantity;
    quantity_t again;
    if (units_parse(bytes, DIMENSION_TIME, &quantity, NULL)) {
        g_assert(units_parse(units_exact(quantity), DIMENSION_NONE, &again, NULL));
        g_assert(again.dimension == quantity.dimension);
        g_assert(again.value == quantity.value ||
                 fabs(again.value - quantity.value) <= 1e-11 * fabs(quantity.value) + 1e-300);
    }
    bool is_tried[SETTING_SHAPE + 1][DIMENSION_COUNT] = {{false}};
    for (param_id_t id = 0; id < PARAM_COUNT; id++) {
        const setting_t *setting = &param_table[id].setting;
        if (!is_tried[setting->kind][setting->dimension]) {
            check_setting(setting, bytes);
        }
        is_tried[setting->kind][setting->dimension] = true;
    }
}
