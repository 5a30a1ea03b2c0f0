#include "bench/settings.h"

#include "tests/support/device.h"
#include "tests/support/job.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEBIAN_GRAPH_FOLDER "/usr/share/doc/libmetis-dev/examples/graphs"

static const char usage[] =
    "Usage: bench/cholesky [OPTION]... [PROBLEM]...\n"
    "Time sparse direct solvers, check their answers, and print a Markdown table.\n"
    "Under mpirun only Coppice runs, on host arrays.\n"
    "\n"
    "A PROBLEM is a generator spec, a METIS graph file (its Laplacian plus I), or the name of\n"
    "one in the graph folder. The default is nine problems with a GPU, five of them without.\n"
    "\n"
    "  --indefinite          the problems are symmetric indefinite, and a file is a matrix.\n"
    "                        The default is six with a GPU, three of them without\n"
    "  --unsymmetric         the same for unsymmetric ones: two with a GPU, one without\n"
    "  --complex             the same for complex symmetric ones: two, and one. Complex files\n"
    "                        also go with --indefinite if Hermitian, or with --unsymmetric\n"
    "  --solvers LIST        of coppice, cudss, cholmod, pardiso, mumps, and mumps-guided,\n"
    "                        which is given Coppice's ordering. Default: Coppice, with cuDSS on\n"
    "                        a GPU, and else CHOLMOD, or both kinds of MUMPS if it cannot serve\n"
    "  --cpu                 use no GPU\n"
    "  --policies LIST       compare Coppice under these scheduling policies instead\n"
    "  --repeat N            report the best of N refactorisations and solves (3)\n"
    "  --rhs N               right-hand sides (1)\n"
    "  --graphs DIR          the graph folder (" DEBIAN_GRAPH_FOLDER ")\n"
    "  --metis               let Coppice order by METIS\n"
    "  --orderings DIR       load orderings from DIR, plain or gzipped; save new ones\n"
    "  --order-only          fill that folder and factor nothing\n"
    "  --precision NAME      of Coppice's factor: auto (default), double or mixed\n"
    "  --tile-size N         rows of a tile\n"
    "  --subtree-bytes SIZE  most memory of a subtree; a SIZE may end in K, M or G\n"
    "  --gpu-memory SIZE     Coppice's budget on each GPU\n"
    "  --reproducible        ask Coppice for the same bits on every run\n"
    "  --trace DIR           write the tasks for Perfetto: of the whole trial, and of one\n"
    "                        round of refactorisation and solve\n"
    "  --cudss-threads FILE  cuDSS's threading layer. Default: $CUDSS_THREADING_LIB, or the\n"
    "                        GNU OpenMP one beside the library\n"
    "  --mkl FILE            MKL's libmkl_rt.so, for PARDISO\n"
    "  --verbose             describe Coppice's plan on standard error\n";

static const struct option options[] = {{"solvers", required_argument, NULL, 's'},
                                        {"indefinite", no_argument, NULL, 'i'},
                                        {"unsymmetric", no_argument, NULL, 'U'},
                                        {"complex", no_argument, NULL, 'z'},
                                        {"cpu", no_argument, NULL, 'c'},
                                        {"policies", required_argument, NULL, 'p'},
                                        {"repeat", required_argument, NULL, 'n'},
                                        {"rhs", required_argument, NULL, 'b'},
                                        {"graphs", required_argument, NULL, 'g'},
                                        {"orderings", required_argument, NULL, 'o'},
                                        {"metis", no_argument, NULL, 'M'},
                                        {"order-only", no_argument, NULL, 'O'},
                                        {"precision", required_argument, NULL, 'P'},
                                        {"tile-size", required_argument, NULL, 't'},
                                        {"subtree-bytes", required_argument, NULL, 'u'},
                                        {"gpu-memory", required_argument, NULL, 'm'},
                                        {"reproducible", no_argument, NULL, 'r'},
                                        {"trace", required_argument, NULL, 'T'},
                                        {"cudss-threads", required_argument, NULL, 'l'},
                                        {"mkl", required_argument, NULL, 'k'},
                                        {"verbose", no_argument, NULL, 'v'},
                                        {"help", no_argument, NULL, 'h'},
                                        {NULL, 0, NULL, 0}};

static const name_list gpu_problems[PROBLEM_KINDS] = {
    [DEFINITE] = {9,
                  {"poisson2d:1000", "poisson2d:2000", "copter2", "mdual", "poisson3d:64",
                   "solid3d:40", "poisson3d:100", "solid3d:64", "poisson3d:128"}},
    [INDEFINITE] = {6,
                    {"shifted3d:64", "shifted3d:100", "kkt3d:40", "kkt3d:64", "stokes3d:40",
                     "stokes3d:64"}},
    [UNSYMMETRIC] = {2, {"convection3d:64", "convection3d:100"}},
    [COMPLEX_SYMMETRIC] = {2, {"helmholtz3d:64", "helmholtz3d:100"}}};
static const name_list cpu_problems[PROBLEM_KINDS] = {
    [DEFINITE] = {5, {"poisson2d:1000", "copter2", "mdual", "poisson3d:64", "solid3d:40"}},
    [INDEFINITE] = {3, {"shifted3d:64", "kkt3d:40", "stokes3d:40"}},
    [UNSYMMETRIC] = {1, {"convection3d:64"}},
    [COMPLEX_SYMMETRIC] = {1, {"helmholtz3d:64"}}};

bool has_name(const name_list *list, const char *name)
{
    for (int i = 0; i < list->count; i++) {
        if (strcmp(list->names[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static void add_name(name_list *list, const char *name)
{
    if (list->count == MOST_NAMES) {
        job_abort("a list holds at most %d names", MOST_NAMES);
    }
    list->names[list->count++] = name;
}

static void add_names(name_list *list, char *separated_by_commas)
{
    while (separated_by_commas != NULL) {
        add_name(list, strsep(&separated_by_commas, ","));
    }
}

static int64_t parse_positive(const char *text, int64_t most)
{
    static const char units[] = "KMG";
    char *end = NULL;
    int64_t number = strtoll(text, &end, 10);
    const char *unit = *end != '\0' ? strchr(units, *end) : NULL;
    int shift = unit != NULL ? 10 * (int)(unit - units + 1) : 0;
    if (end[unit != NULL] != '\0' || number < 1 || number > most >> shift) {
        job_abort("'%s' is not a number from 1 to %lld", text, (long long)most);
    }
    return number << shift;
}

static coppice_precision parse_precision(const char *name)
{
    if (strcmp(name, "auto") != 0 && strcmp(name, "double") != 0 && strcmp(name, "mixed") != 0) {
        job_abort("--precision takes auto, double or mixed");
    }
    return *name == 'a'   ? COPPICE_PRECISION_AUTO
           : *name == 'd' ? COPPICE_PRECISION_DOUBLE
                          : COPPICE_PRECISION_MIXED;
}

static void apply_option(settings *chosen, int option, char *value)
{
    switch (option) {
    case 's':
        add_names(&chosen->solvers, value);
        break;
    case 'i':
        chosen->kind = INDEFINITE;
        break;
    case 'U':
        chosen->kind = UNSYMMETRIC;
        break;
    case 'z':
        chosen->kind = COMPLEX_SYMMETRIC;
        break;
    case 'c':
        chosen->use_gpu = false;
        break;
    case 'p':
        add_names(&chosen->policies, value);
        break;
    case 'n':
        chosen->repeats = (int)parse_positive(value, INT_MAX);
        break;
    case 'b':
        chosen->right_hand_sides = (int)parse_positive(value, INT_MAX);
        break;
    case 'g':
        chosen->graph_folder = value;
        break;
    case 'o':
        chosen->ordering_folder = value;
        break;
    case 'M':
        chosen->use_metis = true;
        break;
    case 'O':
        chosen->order_only = true;
        break;
    case 'P':
        chosen->precision = parse_precision(value);
        break;
    case 't':
        chosen->tile_size = (int)parse_positive(value, INT_MAX);
        break;
    case 'u':
        chosen->subtree_bytes = parse_positive(value, INT64_MAX);
        break;
    case 'm':
        chosen->gpu_memory = parse_positive(value, INT64_MAX);
        break;
    case 'r':
        chosen->reproducible = true;
        break;
    case 'T':
        chosen->trace_folder = value;
        break;
    case 'l':
        chosen->cudss_threading_layer = value;
        break;
    case 'k':
        chosen->mkl_library = value;
        break;
    case 'v':
        chosen->verbose = true;
        break;
    case 'h':
        fputs(job_rank() == 0 ? usage : "", stdout);
        job_end();
        exit(EXIT_SUCCESS);
    default:
        job_abort("--help lists the options");
    }
}

settings parse_settings(int argc, char **argv)
{
    settings chosen = {.graph_folder = DEBIAN_GRAPH_FOLDER,
                       .cudss_threading_layer = getenv("CUDSS_THREADING_LIB"),
                       .use_gpu = true,
                       .repeats = 3,
                       .right_hand_sides = 1};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        apply_option(&chosen, option, optarg);
    }
    for (int i = optind; i < argc; i++) {
        add_name(&chosen.problems, argv[i]);
    }
    if (chosen.order_only && chosen.ordering_folder == NULL) {
        job_abort("--order-only needs --orderings");
    }
    chosen.use_gpu = chosen.use_gpu && job_max(device_is_present()) > 0;
    if (chosen.problems.count == 0) {
        chosen.problems =
            (chosen.use_gpu || chosen.order_only ? gpu_problems : cpu_problems)[chosen.kind];
    }
    return chosen;
}
