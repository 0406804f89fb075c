/* The manual can be typed as it stands. Each page gets a scratch folder that looks like the top of
 * a built clone, and its fenced blocks are taken as follows.
 *
 *   sh         All of a page's are one script, which must succeed. A command with a comment that
 *              starts "# needs" is left out. A study is only checked, as other tests run those.
 *   output     The page's commands must print each of its lines. With "varies" after that word,
 *              its numbers depend on the compiler, and may be any.
 *   yaml, xml  'orrery check' must accept it, if it is a whole scenario or platform.
 *   any        If its first line is a comment with only a file's name, it is saved as that file. */
#include "tests/harness/commands.h"

#include <stdio.h>
#include <unistd.h>

typedef struct block {
    const char *language, *text;
    int line;
} block_t;

typedef struct page {
    const char *path;  /* from the top of the tree */
    const char *prose; /* all but the blocks */
    GPtrArray *blocks;
} page_t;

/* The first group of each match. In a pattern, ^ and $ are the ends of a line. */
static GPtrArray *matches(const char *pattern, const char *text)
{
    GPtrArray *found = arena_list();
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        list_add(found, arena_take(g_match_info_fetch(match, 1)));
    }
    return found;
}

static bool has_match(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0);
}

static const char *replaced(const char *pattern, const char *replacement, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    return arena_take(g_regex_replace(regex, text, -1, 0, replacement, 0, NULL));
}

static page_t *page_parse(const char *path, const char *text)
{
    page_t *page = ARENA_NEW(page_t);
    *page = (page_t){path, "", arena_list()};
    g_autoptr(GString) prose = g_string_new("");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    block_t *block = NULL;
    size_t indent = 0;
    for (int i = 0; lines[i] != NULL; i++) {
        size_t spaces = strspn(lines[i], " ");
        bool is_fence = g_str_has_prefix(lines[i] + spaces, "```");
        if (block == NULL && is_fence) {
            block = ARENA_NEW(block_t);
            *block = (block_t){arena_text(g_strstrip(lines[i] + spaces + 3)), "", i + 1};
            indent = spaces;
            list_add(page->blocks, block);
        } else if (block == NULL) {
            g_string_append_printf(prose, "%s\n", lines[i]);
        } else if (is_fence) {
            block = NULL;
        } else {
            block->text = arena_printf("%s%s\n", block->text, lines[i] + MIN(indent, spaces));
        }
    }
    harness_check(block == NULL, path, block != NULL ? block->line : 0, "the block has no end");
    page->prose = arena_text(prose->str);
    return page;
}

static page_t *page_read(const char *path)
{
    return page_parse(path, read_text(arena_printf(SOURCE_FOLDER "/%s", path)));
}

static GPtrArray *all_pages(void)
{
    GPtrArray *pages = arena_list();
    GPtrArray *paths = matches("^(.+)$", shell("cd $SOURCE && ls README.md docs/*.md").out);
    LIST_FOR_EACH (const char, path, paths) {
        list_add(pages, page_read(path));
    }
    INSIST(pages->len > 1);
    harness_set_context("");
    return pages;
}

static GPtrArray *blocks_in(const page_t *page, const char *language)
{
    GPtrArray *blocks = arena_list();
    LIST_FOR_EACH (block_t, block, page->blocks) {
        if (has_match(arena_printf("^%s( varies)?$", language), block->language)) {
            list_add(blocks, block);
        }
    }
    return blocks;
}

/* Commands */

#define LEFT_OUT "^((?:.*\\\\\n)*.*# needs .*\n)"
#define STUDY "^orrery run ((?:papers/|validation/all).*)"

/* The build is there already, so this ./dev has only the task that follows it. */
static void make_clone(const char *folder, const page_t *page)
{
    write_text(arena_printf("%s/dev", folder),
               "#!/bin/sh\n[ \"$1\" = run ] && exec orrery \"$@\"\n"
               "echo \"./dev $1 cannot run here; give it a comment that starts '# needs'\" >&2\n"
               "exit 2\n");
    INSIST(shell("cd %s && chmod +x dev && ln -s " BUILD_FOLDER " build && "
                 "cp -r $SOURCE/examples $SOURCE/platforms $SOURCE/scenarios .",
                 folder)
               .status == 0);
    LIST_FOR_EACH (block_t, block, page->blocks) {
        GPtrArray *names = matches("\\A(?:#|/\\*) ([\\w-]+\\.\\w+)(?: \\*/)?$", block->text);
        LIST_FOR_EACH (const char, name, names) {
            write_text(arena_printf("%s/%s", folder, name), block->text);
        }
    }
}

static void write_script(const page_t *page)
{
    const char *script = "trap 'echo \"failed: $BASH_COMMAND\" >&2' ERR\n";
    GPtrArray *commands = blocks_in(page, "sh");
    LIST_FOR_EACH (block_t, block, commands) {
        script = arena_printf("%s%s", script, block->text);
    }
    script = replaced(STUDY, "orrery check \\1", replaced(LEFT_OUT, "", script));
    /* bash -e would go on after a failure to the left of &&. */
    script = replaced("^(.* && .*[^\\\\&|\n])$", "\\1\ntest $? = 0", script);
    write_text(arena_printf("%s.sh", page->path), script);
}

/* One page on each core. A page's clone is also its home folder, and beside that lie its script,
 * what the script printed, and its status. */
static void type_pages(const GPtrArray *pages)
{
    GPtrArray *paths = arena_list();
    LIST_FOR_EACH (page_t, page, pages) {
        if (blocks_in(page, "sh")->len > 0) {
            make_clone(page->path, page);
            write_script(page);
            list_add(paths, page->path);
        }
    }
    write_text("type.sh", "cd \"$1\" || exit\n"
                          "TIMEFORMAT=\"    %1U s user, %1S s system: $1\"\n"
                          "time HOME=$PWD bash -e -o pipefail \"$PWD.sh\" >\"$PWD.out\" 2>&1\n"
                          "echo $? >\"$PWD.status\"\n");
    ran_t ran = shell("echo %s | xargs -n 1 -P $(nproc) bash type.sh", names_join(paths, " "));
    INSIST(ran.status == 0);
    printf("\n%s", ran.err);
}

static const char *as_compared(const block_t *block, const char *text)
{
    return g_str_has_suffix(block->language, "varies")
               ? replaced(" *[-+]?[0-9.]+( [num]?s\\b)? *", " # ", text)
               : text;
}

/* The first line of an output block that was not printed, or NULL. */
static const char *line_not_printed(const block_t *block, const char *printed)
{
    GPtrArray *lines = matches("^(.*?) *$", as_compared(block, printed));
    GPtrArray *shown = matches("^(.+?) *$", as_compared(block, block->text));
    LIST_FOR_EACH (const char, line, shown) {
        if (!names_contain(lines, line)) {
            return line;
        }
    }
    return NULL;
}

UNLESS_SANITIZED(the_commands_of_every_page_run_and_print_what_it_shows)
{
    guint blocks = 0;
    guint left_out = 0;
    guint studies = 0;
    GPtrArray *pages = all_pages();
    type_pages(pages);
    LIST_FOR_EACH (page_t, page, pages) {
        GPtrArray *commands = blocks_in(page, "sh");
        const char *printed = read_text(arena_printf("%s.out", page->path));
        const char *status = read_text(arena_printf("%s.status", page->path));
        harness_set_context(printed + strlen(printed) - MIN(strlen(printed), 1500));
        harness_check(commands->len == 0 || strcmp(status, "0\n") == 0, page->path, 1,
                      "a command failed");
        GPtrArray *outputs = blocks_in(page, "output");
        LIST_FOR_EACH (block_t, block, outputs) {
            const char *missing = line_not_printed(block, printed);
            harness_check(missing == NULL, page->path, block->line, "nothing printed '%s'",
                          missing);
        }
        LIST_FOR_EACH (block_t, block, commands) {
            blocks++;
            left_out += matches(LEFT_OUT, block->text)->len;
            studies += matches(STUDY, block->text)->len;
        }
    }
    printf("    %u blocks, with %u commands left out and %u only checked\n", blocks, left_out,
           studies);
    CHECK(blocks > 0);
}

UNLESS_SANITIZED(no_commands_hide_under_another_name_for_the_shell)
{
    GPtrArray *pages = all_pages();
    LIST_FOR_EACH (page_t, page, pages) {
        LIST_FOR_EACH (block_t, block, page->blocks) {
            harness_check(!has_match("^(bash|console|shell)$", block->language), page->path,
                          block->line, "only blocks of sh are run");
        }
    }
}

UNLESS_SANITIZED(a_page_that_misleads_is_found_out)
{
    GPtrArray *pages = arena_list();
    list_add(pages, page_parse("good", "```sh\nfalse \\\n  || false  # needs luck\n```\n"
                                       "- In a list:\n  ```sh\n  true && cat a.yaml\n  ```\n"
                                       "```yaml\n# a.yaml\nranks: 2\n```\n"));
    list_add(pages, page_parse("bad", "```sh\norrery run papers/none | cat\ntrue\n```\n"));
    list_add(pages, page_parse("chained", "```sh\nfalse && true\ntrue\n```\n"));
    type_pages(pages);
    CHECK_TEXT(read_text("chained.status"), "1\n");
    CHECK_TEXT(read_text("good.status"), "0\n");
    CHECK_TEXT(line_not_printed(&(block_t){.text = "ranks: 2\nranks\n"}, read_text("good.out")),
               "ranks");
    CHECK_TEXT(read_text("bad.status"), "2\n");
    CHECK_HAS(read_text("bad.out"), "papers/none");
}

/* Scenarios and platforms */

static bool is_whole(const block_t *block)
{
    if (strcmp(block->language, "xml") == 0) {
        return has_match("^<platform", block->text);
    }
    return strcmp(block->language, "yaml") == 0 && has_match("^platform:", block->text) &&
           has_match("^(app|program|experiments):", block->text);
}

/* A scenario may name the reader's own platform, program and inputs. These get stand-ins. */
static void make_stand_ins(const char *yaml)
{
    GPtrArray *platforms = matches("\\./([\\w-]+\\.xml)", yaml);
    LIST_FOR_EACH (const char, name, platforms) {
        write_text(name, read_text(SOURCE_FOLDER "/platforms/infiniband.xml"));
    }
    GPtrArray *programs = matches("program: \\./([\\w-]+)", yaml);
    LIST_FOR_EACH (const char, name, programs) {
        shell("cp stand-in %s", name);
    }
    GPtrArray *inputs = matches("^inputs: \\[(.*)\\]", yaml);
    LIST_FOR_EACH (const char, names, inputs) {
        shell("touch %s", replaced(",", " ", names));
    }
}

UNLESS_SANITIZED(every_whole_scenario_and_platform_is_accepted)
{
    INSIST(shell("orrery-cc -o stand-in $SOURCE/examples/solver.c").status == 0);
    int checked = 0;
    GPtrArray *pages = all_pages();
    LIST_FOR_EACH (page_t, page, pages) {
        LIST_FOR_EACH (block_t, block, page->blocks) {
            if (is_whole(block)) {
                make_stand_ins(block->text);
                write_text(arena_printf("shown.%s", block->language), block->text);
                harness_check(shell("orrery check shown.%s", block->language).status == 0,
                              page->path, block->line, "the block is refused");
                checked++;
            }
        }
    }
    printf("%d blocks ", checked);
    CHECK(checked > 0);
}

/* Links */

static GPtrArray *links_of(const page_t *page)
{
    return matches("\\]\\((?!https?:)([^)]*)\\)", replaced("`[^`\n]*`", "", page->prose));
}

/* As GitHub makes them: lower case, without punctuation, and with hyphens for spaces. */
static GPtrArray *anchors_of(const page_t *page)
{
    GPtrArray *anchors = arena_list();
    GPtrArray *headings = matches("^#+ (.*)$", page->prose);
    LIST_FOR_EACH (const char, heading, headings) {
        const char *words = replaced("\\]\\([^)]*\\)|[^\\w -]", "", heading);
        list_add(anchors, replaced(" ", "-", arena_take(g_utf8_strdown(words, -1))));
    }
    return anchors;
}

static bool leads_somewhere(const page_t *page, const char *link)
{
    const char *file = replaced("#.*", "", link);
    const char *anchor = strchr(link, '#');
    const char *path =
        *file == '\0' ? page->path
                      : arena_printf("%s/%s", arena_take(g_path_get_dirname(page->path)), file);
    return access(arena_printf(SOURCE_FOLDER "/%s", path), R_OK) == 0 &&
           (anchor == NULL || names_contain(anchors_of(page_read(path)), anchor + 1));
}

UNLESS_SANITIZED(every_link_leads_somewhere)
{
    GPtrArray *pages = all_pages();
    LIST_FOR_EACH (page_t, page, pages) {
        GPtrArray *links = links_of(page);
        LIST_FOR_EACH (const char, link, links) {
            harness_check(leads_somewhere(page, link), page->path, 1, "%s leads nowhere", link);
        }
    }
    CHECK(!leads_somewhere(page_read("README.md"), "docs/none.md"));
    CHECK(!leads_somewhere(page_read("README.md"), "docs/mpi.md#none"));
}

/* Also when sanitized, since a test program that checks nothing fails. */
TEST(the_readme_lists_every_page)
{
    GPtrArray *links = links_of(page_read("README.md"));
    GPtrArray *pages = all_pages();
    LIST_FOR_EACH (page_t, page, pages) {
        harness_check(strcmp(page->path, "README.md") == 0 || names_contain(links, page->path),
                      "README.md", 1, "it has no link to %s", page->path);
    }
}
