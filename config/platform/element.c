#include "config/platform/element.h"

#include "support/arena.h"
#include "support/list.h"
#include "support/pattern.h"
#include "support/source.h"

#include <libxml/parser.h>
#include <string.h>

typedef struct xml_source {
    const char *file;
    char **lines;
    int line_count;
    size_t bytes; /* of the values so far, with their entities expanded */
    GError **error;
} xml_source_t;

attribute_t *element_attribute(const element_t *element, const char *name)
{
    return LIST_FIND(attribute_t, element->attributes, name, name);
}

const char *element_text(const element_t *element, const char *name, const char *otherwise)
{
    const attribute_t *attribute = element_attribute(element, name);
    return attribute != NULL ? attribute->text : otherwise;
}

bool element_is(const element_t *element, const char *name)
{
    return strcmp(element->name, name) == 0;
}

bool element_is_zone(const element_t *element)
{
    return element_is(element, "zone") || element_is(element, "AS");
}

attribute_t *element_add_attribute(element_t *element, const char *name, const char *text)
{
    attribute_t *attribute =
        ARENA_MAKE(attribute_t, .name = arena_text(name), .text = arena_text(text),
                   .place = element->place, .param = PARAM_COUNT);
    list_add(element->attributes, attribute);
    return attribute;
}

/* Overwrites each span with spaces, keeping its newlines so that line numbers hold. */
static void blank_spans(char *text, const char *opening, const char *closing)
{
    for (char *start = strstr(text, opening); start != NULL; start = strstr(start, opening)) {
        char *end = strstr(start + strlen(opening), closing);
        if (end == NULL) {
            return;
        }
        for (end += strlen(closing); start < end; start++) {
            *start = *start == '\n' ? '\n' : ' ';
        }
    }
}

static bool line_has_attribute(const char *line, const char *name)
{
    for (const char *at = strstr(line, name); at != NULL; at = strstr(at + 1, name)) {
        const char *after = at + strlen(name);
        if ((at == line || g_ascii_isspace(at[-1])) && after[strspn(after, " \t")] == '=') {
            return true;
        }
    }
    return false;
}

/* NULL on error. */
static const char *read_value(xml_source_t *source, const xmlAttr *property, place_t place)
{
    g_autoptr(GString) value = g_string_new("");
    for (const xmlNode *part = property->children; part != NULL; part = part->next) {
        xmlChar *text = xmlNodeGetContent(part);
        g_string_append(value, text != NULL ? (const char *)text : "");
        xmlFree(text);
        if (source->bytes + value->len > SOURCE_MOST_BYTES) {
            return FAIL_NULL(source->error, place,
                             "its entities make the file over %zu MiB; use fewer",
                             SOURCE_MOST_BYTES >> 20);
        }
    }
    source->bytes += value->len;
    return arena_text(value->str);
}

/* Other text is harmless, but these would be hosts or links that silently go missing. */
static bool check_between_tags(const xml_source_t *source, const xmlNode *node, place_t place)
{
    if (node->type == XML_ENTITY_REF_NODE) {
        return FAIL_AT(source->error, place,
                       "&%s; can only stand in an attribute's value; write it out here",
                       (const char *)node->name);
    }
    const GPtrArray *stray =
        node->type == XML_TEXT_NODE && strchr((const char *)node->content, '=') != NULL
            ? pattern_groups("\\S[^\\n=]{0,40}=[\"'].{0,40}", (const char *)node->content)
            : NULL;
    return stray == NULL ||
           FAIL_AT(source->error, place,
                   "after this tag, '%s' is outside any tag; is a '<' missing, or a '>' too early?",
                   (const char *)stray->pdata[0]);
}

/* NULL on error. */
static element_t *convert(xml_source_t *source, xmlNode *node, const element_t *parent)
{
    /* libxml2 knows only the line on which a start tag ends. */
    int last = CLAMP((int)xmlGetLineNo(node), 1, source->line_count);
    int first = last;
    const char *opening = arena_printf("<%s", (const char *)node->name);
    while (first > 1 && strstr(source->lines[first - 1], opening) == NULL) {
        first--;
    }
    element_t *element = ARENA_MAKE(element_t, opening + 1, {source->file, first}, arena_list(),
                                    arena_list(), parent);

    for (xmlAttr *property = node->properties; property != NULL; property = property->next) {
        const char *text = read_value(source, property, element->place);
        if (text == NULL) {
            return NULL;
        }
        attribute_t *attribute = element_add_attribute(element, (const char *)property->name, text);
        while (attribute->place.line < last &&
               !line_has_attribute(source->lines[attribute->place.line - 1], attribute->name)) {
            attribute->place.line++;
        }
    }
    place_t place = element->place;
    for (xmlNode *child = node->children; child != NULL; child = child->next) {
        if (child->type == XML_ELEMENT_NODE) {
            const element_t *converted = convert(source, child, element);
            if (converted == NULL) {
                return NULL;
            }
            list_add(element->children, converted);
            place = converted->place;
        } else if (!check_between_tags(source, child, place)) {
            return NULL;
        }
    }
    return element;
}

typedef struct complaint {
    int line;
    const char *message;
} complaint_t;

/* Later errors are only consequences of the first. */
static void keep_first_complaint(void *data, xmlError *problem)
{
    complaint_t *complaint = data;
    if (complaint->message == NULL && problem->level == XML_ERR_FATAL) {
        const char *message = arena_take(g_strchomp(g_strdup(problem->message)));
        *complaint = (complaint_t){
            problem->line, pattern_replace(" use XML_PARSE_HUGE option", message, " is the limit")};
    }
}

static const char *syntax_remedy(const char *line)
{
    static const char *const remedies[][2] = {
        {"=\\s*[\\x{2018}-\\x{201e}]", "use straight quotes"},
        {"<[^>]*\\x{a0}|\\x{a0}\\w+=", "replace the no-break spaces with plain ones"},
        {"&(?!#?\\w+;)", "write '&' as &amp;"},
        {"=\"[^\"]*<", "close the quotes, or write '<' as &lt;"}};
    for (size_t i = 0; i < G_N_ELEMENTS(remedies); i++) {
        if (pattern_matches(remedies[i][0], line)) {
            return remedies[i][1];
        }
    }
    return "a platform is a SimGrid XML file";
}

element_t *element_read(const char *text, const char *file, GError **error)
{
    /* The text is UTF-8 by now, whatever its declaration says; and comments may hold "--". */
    g_autofree char *plain = g_strdup(text);
    blank_spans(plain, "<!--", "-->");
    blank_spans(plain, "<?xml", "?>");

    complaint_t complaint = {1, NULL};
    xmlSetStructuredErrorFunc(&complaint, keep_first_complaint);
    xmlDoc *document = xmlReadMemory(plain, (int)strlen(plain), NULL, "UTF-8",
                                     XML_PARSE_NONET | XML_PARSE_BIG_LINES);
    xmlSetStructuredErrorFunc(NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(plain, "\n", -1);
    xml_source_t source = {file, lines, (int)g_strv_length(lines), 0, error};
    if (document == NULL) {
        bool has_line = complaint.line >= 1 && complaint.line <= source.line_count;
        return FAIL_NULL(error, (place_t){file, complaint.line}, "not valid XML: %s; %s",
                         complaint.message != NULL ? complaint.message : "the file is empty",
                         syntax_remedy(has_line ? lines[complaint.line - 1] : ""));
    }
    element_t *root = convert(&source, xmlDocGetRootElement(document), NULL);
    xmlFreeDoc(document);
    return root;
}
