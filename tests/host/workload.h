/* Work that takes each path to a driver, and knows its own results. */

#ifndef WORKLOAD_H
#define WORKLOAD_H

#include <clvec.h>

/* If set, this sees each call that fails. When it returns, the call is made again. */
extern void (*on_failure)(ClvStatus status);
/* The objects that the running workload has made; 0 for the others. */
extern ClvHandle objects[4];

/* Opens the device, loads a kernel, compiles one, and makes a large transfer. */
void start_up(void);
void run_workload(void);

#endif
