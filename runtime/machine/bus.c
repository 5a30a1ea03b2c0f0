#include "runtime/machine/bus.h"

#include "runtime/speed/cost.h"
#include "runtime/status.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <starpu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(STARPU_SIMGRID) || defined(STARPU_USE_MPI_MASTER_SLAVE)
#error "Coppice cannot use a StarPU that was built for SimGrid, or for MPI master-slave"
#endif

#define HOST_NAME "coppice"

enum { LATENCY_US = 10 };

static int at_most(int count, int most)
{
    return count < most ? count : most;
}

/* The counts below must be StarPU's own (perfmodel_bus.c), whatever this build of Coppice uses.
 * The weak symbols are those of the libraries that StarPU loads. */

static int cuda_devices(void)
{
#ifdef STARPU_USE_CUDA
#pragma weak cudaGetDeviceCount
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess ? at_most(count, STARPU_MAXCUDADEVS) : 0;
#else
    return 0;
#endif
}

static int opencl_devices(void)
{
#ifdef STARPU_USE_OPENCL
#pragma weak clGetPlatformIDs
#pragma weak clGetPlatformInfo
#pragma weak clGetDeviceIDs
    enum { MOST_PLATFORMS = 4 };
    cl_device_type kinds = starpu_getenv_number("STARPU_OPENCL_ONLY_ON_CPUS") > 0
                               ? CL_DEVICE_TYPE_CPU
                               : CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR;
    kinds |= starpu_getenv_number("STARPU_OPENCL_ON_CPUS") > 0 ? CL_DEVICE_TYPE_CPU : 0;
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint found = 0;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &found) != CL_SUCCESS) {
        return 0;
    }
    int count = 0;
    for (int p = 0; p < at_most((int)found, MOST_PLATFORMS); p++) {
        char name[1024] = "";
        cl_uint devices = 0;
        if (clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof name, name, NULL) ==
                CL_SUCCESS &&
            strcmp(name, "SOCL Platform") != 0 &&
            clGetDeviceIDs(platforms[p], kinds, 0, NULL, &devices) == CL_SUCCESS) {
            count += (int)devices;
        }
    }
    return at_most(count, STARPU_MAXOPENCLDEVS);
#else
    return 0;
#endif
}

typedef struct hardware {
    int cores;
    int numa_nodes;
    int cuda;
    int opencl;
} hardware;

static hardware count_hardware(hwloc_topology_t topology)
{
    hardware found = {(int)sysconf(_SC_NPROCESSORS_ONLN), 1, cuda_devices(), opencl_devices()};
#ifdef STARPU_HAVE_HWLOC
    int cores = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE);
    found.cores = cores > 0 ? cores : hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU);
    found.numa_nodes =
        at_most(hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE), STARPU_MAXNUMANODES);
#else
    (void)topology;
#endif
    return found;
}

static void write_counts(int file, const hardware *found)
{
    const int nodes[STARPU_NRAM] = {[STARPU_CPU_RAM] = found->numa_nodes,
                                    [STARPU_CUDA_RAM] = found->cuda,
                                    [STARPU_OPENCL_RAM] = found->opencl};
    dprintf(file, "%d\n", found->cores);
    for (int kind = STARPU_CPU_RAM; kind < STARPU_NRAM; kind++) {
        dprintf(file, "%d\n", nodes[kind]);
    }
}

/* One figure for every link. StarPU drops the last column that it reads, so there is one more. */
static void write_links(int file, const hardware *found, int figure)
{
    int nodes = at_most(found->numa_nodes + found->cuda + found->opencl + 1, STARPU_MAXNODES);
    for (int from = 0; from < nodes; from++) {
        for (int to = 0; to < nodes; to++) {
            dprintf(file, "%d%c", from == to ? 0 : figure, to < nodes - 1 ? '\t' : '\n');
        }
    }
}

/* The files that follow these need only exist. */
enum { COUNTS_FILE, AFFINITY_FILE, LATENCY_FILE, BANDWIDTH_FILE };
static const char *const endings[BUS_FILES] = {"config",    "affinity",     "latency",
                                               "bandwidth", "platform.xml", "platform.v4.xml"};

static void write_content(int file, int to, const hardware *found)
{
    if (file == COUNTS_FILE) {
        write_counts(to, found);
    } else if (file == AFFINITY_FILE) {
        /* With no rows, no GPU prefers a NUMA node. That also suits StarPU's second reading of this
         * file, which finds the pipe empty. */
        dprintf(to, "# GPU\tNUMA0\n");
    } else if (file == LATENCY_FILE || file == BANDWIDTH_FILE) {
        write_links(to, found, file == LATENCY_FILE ? LATENCY_US : (int)BUS_BYTES_PER_US);
    }
}

static void path_of_file(const bus_description *bus, int file, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/bus/" HOST_NAME ".%s", bus->folder, endings[file]);
}

/* Each file is a link to a pipe, so that no quota or limit on file sizes can cut it short. */
static bool add_file(bus_description *bus, const hardware *found)
{
    int file = bus->pipe_count;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) {
        return false;
    }
    bus->pipes[bus->pipe_count++] = ends[0];
    errno = 0;
    write_content(file, ends[1], found);
    bool is_whole = errno == 0;
    close(ends[1]);
    char target[32];
    char path[PATH_MAX];
    snprintf(target, sizeof target, "/proc/self/fd/%d", ends[0]);
    path_of_file(bus, file, path);
    int trial = is_whole && symlink(target, path) == 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    return trial >= 0 && close(trial) == 0;
}

static bool describe_under(const char *parent, const hardware *found, bus_description *bus)
{
    if (snprintf(bus->folder, sizeof bus->folder, "%s/coppice-XXXXXX", parent) >=
            (int)sizeof bus->folder ||
        mkdtemp(bus->folder) == NULL) {
        *bus->folder = '\0';
        return false;
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/bus", bus->folder);
    bool is_made = mkdir(path, 0700) == 0;
    while (is_made && bus->pipe_count < BUS_FILES) {
        is_made = add_file(bus, found);
    }
    return is_made;
}

static void point_starpu_at(const bus_description *bus, overrides *changes)
{
    override_variable(changes, "STARPU_PERF_MODEL_DIR", bus->folder);
    override_variable(changes, "STARPU_HOSTNAME", HOST_NAME);
    override_variable(changes, "STARPU_MPI_HOSTNAMES", NULL);
    override_variable(changes, "STARPU_BUS_CALIBRATE", NULL);
    override_variable(changes, "STARPU_HWLOC_INPUT", NULL);
    /* The policy heteroprio would keep a file in the folder too. */
    default_variable(changes, "STARPU_HETEROPRIO_DATA_FILE", "");
    default_variable(changes, "STARPU_AUTOHETEROPRIO_FREEZE_GATHERING", "1");
}

coppice_status describe_bus(hwloc_topology_t topology, bus_description *bus, overrides *changes)
{
    hardware found = count_hardware(topology);
    const char *const parents[] = {getenv("TMPDIR"), "/tmp", "/dev/shm",
                                   getenv("STARPU_PERF_MODEL_DIR"), getenv("HOME")};
    int cause = 0;
    for (size_t p = 0; p < sizeof parents / sizeof *parents; p++) {
        if (parents[p] != NULL && *parents[p] != '\0') {
            if (describe_under(parents[p], &found, bus)) {
                point_starpu_at(bus, changes);
                return COPPICE_OK;
            }
            cause = errno;
            remove_bus_description(bus);
        }
    }
    return FAIL(COPPICE_RUNTIME_FAULT,
                "StarPU cannot start without /proc and a temporary folder; name one in TMPDIR: %s",
                strerror(cause));
}

void remove_bus_description(bus_description *bus)
{
    char path[PATH_MAX];
    for (int file = 0; file < bus->pipe_count; file++) {
        path_of_file(bus, file, path);
        unlink(path);
        close(bus->pipes[file]);
    }
    if (*bus->folder != '\0') {
        snprintf(path, sizeof path, "%s/bus", bus->folder);
        rmdir(path);
        rmdir(bus->folder);
    }
    *bus = (bus_description){0};
}
