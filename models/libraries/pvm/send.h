#pragma once

/* What pvm_mcast does. Tids of 0 are passed over. */
int pvm_multicast(const int *tids, int count, int tag);
