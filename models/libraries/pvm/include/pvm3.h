/* PVM: the C interface of version 3.4, for programs whose tasks all run one executable. A call that
 * is not declared here fails at link time. See docs/pvm.md. */
#ifndef ORRERY_PVM3_H
#define ORRERY_PVM3_H

#pragma GCC system_header /* so that it passes under -std=c89 -pedantic */

#include <stdio.h>
#include <sys/time.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define PVM_VER "3.4.6"
#define PVM_MAJOR_VERSION 3
#define PVM_MINOR_VERSION 4
#define PVM_PATCH_VERSION 6

/* Encodings */
#define PvmDataDefault 0
#define PvmDataRaw 1
#define PvmDataInPlace 2
#define PvmDataFoo PvmDataDefault

/* Types */
#define PVM_STR 0
#define PVM_BYTE 1
#define PVM_SHORT 2
#define PVM_INT 3
#define PVM_FLOAT 4
#define PVM_CPLX 5
#define PVM_DOUBLE 6
#define PVM_DCPLX 7
#define PVM_LONG 8
#define PVM_USHORT 9
#define PVM_UINT 10
#define PVM_ULONG 11

/* Flags of pvm_spawn */
#define PvmTaskDefault 0
#define PvmTaskHost 1
#define PvmTaskArch 2
#define PvmTaskDebug 4
#define PvmTaskTrace 8
#define PvmMppFront 16
#define PvmHostCompl 32
#define PvmNoSpawnParent 64

/* Events of pvm_notify */
#define PvmTaskExit 1
#define PvmHostDelete 2
#define PvmHostAdd 3
#define PvmRouteAdd 4
#define PvmRouteDelete 5
#define PvmNotifyCancel 256

/* Options */
#define PvmRoute 1
#define PvmDebugMask 2
#define PvmAutoErr 3
#define PvmOutputTid 4
#define PvmOutputCode 5
#define PvmTraceTid 6
#define PvmTraceCode 7
#define PvmTraceBuffer 8
#define PvmTraceOptions 9
#define PvmFragSize 10
#define PvmResvTids 11
#define PvmSelfOutputTid 12
#define PvmSelfOutputCode 13
#define PvmSelfTraceTid 14
#define PvmSelfTraceCode 15
#define PvmSelfTraceBuffer 16
#define PvmSelfTraceOptions 17
#define PvmShowTids 18
#define PvmPollType 19
#define PvmPollTime 20
#define PvmOutputContext 21
#define PvmTraceContext 22
#define PvmSelfOutputContext 23
#define PvmSelfTraceContext 24
#define PvmNoReset 25

/* Values of options */
#define PvmDontRoute 1
#define PvmAllowDirect 2
#define PvmRouteDirect 3
#define PvmTraceFull 1
#define PvmTraceTime 2
#define PvmTraceCount 3
#define PvmPollConstant 1
#define PvmPollSleep 2

#define PvmBaseContext 0

/* Results */
#define PvmOk 0
#define PvmBadParam (-2)
#define PvmMismatch (-3)
#define PvmOverflow (-4)
#define PvmNoData (-5)
#define PvmNoHost (-6)
#define PvmNoFile (-7)
#define PvmDenied (-8)
#define PvmNoMem (-10)
#define PvmBadMsg (-12)
#define PvmSysErr (-14)
#define PvmNoBuf (-15)
#define PvmNoSuchBuf (-16)
#define PvmNullGroup (-17)
#define PvmDupGroup (-18)
#define PvmNoGroup (-19)
#define PvmNotInGroup (-20)
#define PvmNoInst (-21)
#define PvmHostFail (-22)
#define PvmNoParent (-23)
#define PvmNotImpl (-24)
#define PvmDSysErr (-25)
#define PvmBadVersion (-26)
#define PvmOutOfRes (-27)
#define PvmDupHost (-28)
#define PvmCantStart (-29)
#define PvmAlready (-30)
#define PvmNoTask (-31)
#define PvmNotFound (-32)
#define PvmExists (-33)
#define PvmHostrNMstr (-34)
#define PvmParentNotSet (-35)
#define PvmIPLoopback (-36)
#define PvmNoEntry PvmNotFound
#define PvmDupEntry PvmDenied

struct pvmhostinfo {
    int hi_tid;
    char *hi_name;
    char *hi_arch;
    int hi_speed;
    int hi_dsig;
};

struct pvmtaskinfo {
    int ti_tid;
    int ti_ptid;
    int ti_host;
    int ti_flag;
    char *ti_a_out;
    int ti_pid;
};

/* Tasks */
int pvm_mytid(void);
int pvm_parent(void);
int pvm_siblings(int **tids);
int pvm_spawn(const char *file, char **argv, int flags, const char *where, int count, int *tids);
int pvm_catchout(FILE *file);
int pvm_export(const char *name);
int pvm_unexport(const char *name);
int pvm_pstat(int tid);
int pvm_tasks(int where, int *count, struct pvmtaskinfo **tasks);
int pvm_notify(int what, int tag, int count, const int *tids);
int pvm_kill(int tid);
int pvm_exit(void);
int pvm_halt(void);

/* Hosts */
int pvm_config(int *count, int *architectures, struct pvmhostinfo **list);
int pvm_tidtohost(int tid);
int pvm_mstat(const char *host);
int pvm_archcode(const char *architecture);
int pvm_addhosts(char **names, int count, int *results);
int pvm_start_pvmd(int argc, char **argv, int block);

/* Options and errors */
int pvm_getopt(int what);
int pvm_setopt(int what, int value);
int pvm_advise(int route);
int pvm_serror(int how);
int pvm_perror(const char *text);
char *pvm_strerror(void);
char *pvm_version(void);

/* Contexts */
int pvm_newcontext(void);
int pvm_freecontext(int context);
int pvm_getcontext(void);
int pvm_setcontext(int context);

/* Buffers */
int pvm_initsend(int encoding);
int pvm_mkbuf(int encoding);
int pvm_freebuf(int id);
int pvm_getsbuf(void);
int pvm_getrbuf(void);
int pvm_setsbuf(int id);
int pvm_setrbuf(int id);
int pvm_bufinfo(int id, int *bytes, int *tag, int *tid);

/* Packing */
int pvm_pkbyte(const char *items, int count, int stride);
int pvm_pkshort(const short *items, int count, int stride);
int pvm_pkushort(const unsigned short *items, int count, int stride);
int pvm_pkint(const int *items, int count, int stride);
int pvm_pkuint(const unsigned *items, int count, int stride);
int pvm_pklong(const long *items, int count, int stride);
int pvm_pkulong(const unsigned long *items, int count, int stride);
int pvm_pkfloat(const float *items, int count, int stride);
int pvm_pkdouble(const double *items, int count, int stride);
int pvm_pkcplx(const float *items, int count, int stride);
int pvm_pkdcplx(const double *items, int count, int stride);
int pvm_pkstr(const char *text);
int pvm_packf(const char *format, ...);

int pvm_upkbyte(char *items, int count, int stride);
int pvm_upkshort(short *items, int count, int stride);
int pvm_upkushort(unsigned short *items, int count, int stride);
int pvm_upkint(int *items, int count, int stride);
int pvm_upkuint(unsigned *items, int count, int stride);
int pvm_upklong(long *items, int count, int stride);
int pvm_upkulong(unsigned long *items, int count, int stride);
int pvm_upkfloat(float *items, int count, int stride);
int pvm_upkdouble(double *items, int count, int stride);
int pvm_upkcplx(float *items, int count, int stride);
int pvm_upkdcplx(double *items, int count, int stride);
int pvm_upkstr(char *text);
int pvm_unpackf(const char *format, ...);

/* Messages */
int pvm_send(int tid, int tag);
int pvm_mcast(const int *tids, int count, int tag);
int pvm_psend(int tid, int tag, const void *items, int count, int type);
int pvm_recv(int tid, int tag);
int pvm_nrecv(int tid, int tag);
int pvm_trecv(int tid, int tag, const struct timeval *timeout);
int pvm_probe(int tid, int tag);
int pvm_precv(int tid, int tag, void *items, int count, int type, int *actual_tid, int *actual_tag,
              int *actual_bytes);
int (*pvm_recvf(int (*match)(int id, int tid, int tag)))(int, int, int);

/* Groups */
int pvm_joingroup(const char *group);
int pvm_lvgroup(const char *group);
int pvm_freezegroup(const char *group, int size);
int pvm_gsize(const char *group);
int pvm_gettid(const char *group, int instance);
int pvm_getinst(const char *group, int tid);
int pvm_barrier(const char *group, int count);
int pvm_bcast(const char *group, int tag);
int pvm_scatter(void *result, const void *data, int count, int type, int tag, const char *group,
                int root);
int pvm_gather(void *result, const void *data, int count, int type, int tag, const char *group,
               int root);
int pvm_reduce(void (*function)(int *type, void *x, void *y, int *count, int *info), void *data,
               int count, int type, int tag, const char *group, int root);

void PvmSum(int *type, void *x, void *y, int *count, int *info);
void PvmProduct(int *type, void *x, void *y, int *count, int *info);
void PvmMax(int *type, void *x, void *y, int *count, int *info);
void PvmMin(int *type, void *x, void *y, int *count, int *info);

/* Not in PVM's manual, but its examples call them. */
int pvmgetclock(struct timeval *now);
void pvmsleep(int seconds);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
