libcore_la_SOURCES += \
    runtime/blas.c \
    runtime/blas.h \
    runtime/block.c \
    runtime/block.h \
    runtime/block_handle.h \
    runtime/bus.c \
    runtime/bus.h \
    runtime/call.c \
    runtime/call.h \
    runtime/codelet.h \
    runtime/collective.c \
    runtime/collective.h \
    runtime/context.c \
    runtime/context.h \
    runtime/cost.h \
    runtime/crew.c \
    runtime/crew.h \
    runtime/device.h \
    runtime/extents.c \
    runtime/extents.h \
    runtime/failures.c \
    runtime/failures.h \
    runtime/gpu_division.c \
    runtime/heap.c \
    runtime/heap.h \
    runtime/host_memory.c \
    runtime/host_memory.h \
    runtime/idle.c \
    runtime/idle.h \
    runtime/job.h \
    runtime/layout.c \
    runtime/layout.h \
    runtime/lockstep.c \
    runtime/lockstep.h \
    runtime/loop.c \
    runtime/loop.h \
    runtime/memory.c \
    runtime/memory.h \
    runtime/overrides.c \
    runtime/overrides.h \
    runtime/own_blocks.c \
    runtime/places.c \
    runtime/places.h \
    runtime/sequence.c \
    runtime/sequence.h \
    runtime/session.c \
    runtime/session.h \
    runtime/settings.c \
    runtime/settings.h \
    runtime/startup.c \
    runtime/startup.h \
    runtime/status.c \
    runtime/status.h \
    runtime/submit.c \
    runtime/task.c \
    runtime/task.h \
    runtime/trace.c \
    runtime/trace.h \
    runtime/transport.h

if HAVE_MPI
libcore_la_SOURCES += runtime/transport_mpi.c
else
libcore_la_SOURCES += runtime/transport_none.c
endif

if HAVE_CUDA
libcore_la_SOURCES += runtime/device_cuda.c
else
libcore_la_SOURCES += runtime/device_none.c
endif
