/* The launcher of Orrery's stacks. All of it is in liborrery, which must come before libsimgrid. */
#include "runtime/launch/launch.h"

/* Tells liborrery that this process is the launcher, and not a program that was run by hand. */
__attribute__((visibility("default"))) const char orrery_is_launcher = 1;

int main(int argc, char **argv)
{
    return orrery_launch(argc, argv);
}
