/* describe schema|commands|parameters FILE: run by the build. */
#include "support/printed.h"
#include "tools/describe/describe.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc != 3 || freopen(argv[2], "w", stdout) == NULL) {
        return 2;
    }
    if (strcmp(argv[1], "schema") == 0) {
        describe_schema();
    } else if (strcmp(argv[1], "commands") == 0) {
        describe_commands();
    } else {
        describe_parameters();
    }
    return printed_check(argv[0]) ? 0 : 1;
}
