/* The parts of SimGrid's format that Orrery does not model. One that would change a result is
 * refused; any other is noted as having no bearing. */
#pragma once

#include "config/platform/element.h"

/* Notes only the first place at which a subject turns up. */
void note_no_bearing(GPtrArray *notes, place_t place, const char *subject, const char *reason);

/* For an element that the schema has no rule for. */
bool unmodelled_check_element(const element_t *element, GPtrArray *notes, GError **error);

/* These two clear `keep` if SimGrid is not to see it. An attribute's error has no place yet. */
bool unmodelled_check_attribute(const attribute_t *attribute, bool *keep, GError **error);
bool unmodelled_check_property(const element_t *property, bool *keep, GPtrArray *notes,
                               GError **error);
