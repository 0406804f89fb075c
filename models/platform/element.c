#include "models/platform/element.h"

#include "support/arena.h"
#include "support/list.h"

#include <libxml/parser.h>
#include <string.h>

typedef struct xml_source {
    const char *file;
    char **lines;
    int line_count;
} xml_source_t;

attribute_t *element_attribute(const element_t *element, const char *name)
{
    LIST_FOR_EACH (attribute_t, attribute, element->attributes) {
        if (strcmp(attribute->name, name) == 0) {
            return attribute;
        }
    }
    return NULL;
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

attribute_t *element_add_attribute(element_t *element, const char *name, const char *text)
{
    attribute_t *attribute = ARENA_NEW(attribute_t);
    *attribute = (attribute_t){.name = arena_text(name),
                               .text = arena_text(text),
                               .place = element->place,
                               .param = PARAM_COUNT};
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

static element_t *convert(const xml_source_t *source, xmlNode *node)
{
    /* libxml2 knows only the line on which a start tag ends. */
    int last = CLAMP((int)xmlGetLineNo(node), 1, source->line_count);
    int first = last;
    const char *opening = arena_printf("<%s", (const char *)node->name);
    while (first > 1 && strstr(source->lines[first - 1], opening) == NULL) {
        first--;
    }
    element_t *element = ARENA_NEW(element_t);
    *element = (element_t){opening + 1, {source->file, first}, arena_list(), arena_list()};

    for (xmlAttr *property = node->properties; property != NULL; property = property->next) {
        xmlChar *text = xmlNodeListGetString(node->doc, property->children, 1);
        attribute_t *attribute = element_add_attribute(element, (const char *)property->name,
                                                       text != NULL ? (const char *)text : "");
        xmlFree(text);
        while (attribute->place.line < last &&
               !line_has_attribute(source->lines[attribute->place.line - 1], attribute->name)) {
            attribute->place.line++;
        }
    }
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child)) {
        list_add(element->children, convert(source, child));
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
        *complaint =
            (complaint_t){problem->line, arena_take(g_strchomp(g_strdup(problem->message)))};
    }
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
    if (document == NULL) {
        error_set(error, (place_t){file, complaint.line},
                  "not valid XML: %s; a platform is a SimGrid XML file",
                  complaint.message != NULL ? complaint.message : "the file is empty");
        return NULL;
    }
    g_auto(GStrv) lines = g_strsplit(plain, "\n", -1);
    xml_source_t source = {file, lines, (int)g_strv_length(lines)};
    element_t *root = convert(&source, xmlDocGetRootElement(document));
    xmlFreeDoc(document);
    return root;
}
