/* Pi by the midpoint rule, in PVM. Each task sums its share, and sends that to the first.
 *
 *   orrery-cc -O2 -o pi pi.c
 *   orrery exec -p ap3000 -n 4 ./pi */
#include <pvm3.h>

#include <stdio.h>

enum {
    STEPS = 100000,
    SHARE_TAG = 1
};

static double share_of(int task, int tasks)
{
    double sum = 0;
    for (int i = task; i < STEPS; i += tasks) {
        double x = (i + 0.5) / STEPS;
        sum += 4 / (1 + x * x);
    }
    return sum / STEPS;
}

int main(void)
{
    int *tids = NULL;
    int tasks = pvm_siblings(&tids);
    int me = 0;
    while (tids[me] != pvm_mytid()) {
        me++;
    }
    double sum = share_of(me, tasks);
    if (me == 0) {
        for (int task = 1; task < tasks; task++) {
            double share = 0;
            pvm_recv(tids[task], SHARE_TAG);
            pvm_upkdouble(&share, 1, 1);
            sum += share;
        }
        printf("pi is about %.8f\n", sum);
    } else {
        pvm_initsend(PvmDataDefault);
        pvm_pkdouble(&sum, 1, 1);
        pvm_send(tids[0], SHARE_TAG);
    }
    pvm_exit();
    return 0;
}
