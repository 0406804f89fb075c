#include "reports/fit/formula.h"

#include <math.h>
#include <string.h>

bool formula_has_expression(const yaml_t *formula)
{
    return strstr(formula->text, "${") != NULL;
}

bool formula_evaluate(const yaml_t *formula, dimension_t dimension, const result_t *run,
                      substitute_t *substitute, double *value, GError **error)
{
    if (!yaml_check_scalar(formula, error)) {
        return false;
    }
    const char *text = formula->text;
    if (formula_has_expression(formula)) {
        text = substitute != NULL ? substitute(text, run, error) : result_cell(run, text);
        if (text == NULL) {
            return FAIL_WITHIN(error, formula->place, formula->key);
        }
        if (*text == '\0') {
            return FAIL_AT(error, formula->place, "run %d was made without %s; run it again",
                           run->id, formula->text);
        }
        if (substitute != NULL) {
            result_set_cell((result_t *)run, formula->text, text);
        }
    }
    if (!units_parse_as(text, dimension, value, error)) {
        return FAIL_WITHIN(error, formula->place, formula->key);
    }
    return (isfinite(*value) && *value >= 0) ||
           FAIL_AT(error, formula->place, "'%s' comes to %s in run %d; make it 0 or more",
                   formula->key, text, run->id);
}
