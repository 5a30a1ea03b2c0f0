/* The host's clock, memory and processor, as Linux reports them. */
#ifndef BENCH_HOST_H
#define BENCH_HOST_H

double host_seconds(void);

double host_resident_bytes(void);

/* The most memory that this process has had resident since host_forget_peak. */
double host_peak_bytes(void);
void host_forget_peak(void);

const char *host_processor(void);
long host_cores(void);

/* A function of any loaded library, or NULL; for those that only some BLAS and OpenMP have. */
typedef void any_function(void);
any_function *host_function(const char *name);

/* What such a function without arguments returns, or `otherwise` if there is none. */
int host_ask(const char *function, int otherwise);

int host_blas_threads(void);

#endif
