libcore_la_SOURCES += \
    runtime/call.c \
    runtime/call.h \
    runtime/context.c \
    runtime/context.h \
    runtime/create.c \
    runtime/create.h \
    runtime/data/at_hand.c \
    runtime/data/at_hand.h \
    runtime/data/block.c \
    runtime/data/block.h \
    runtime/data/block_handle.c \
    runtime/data/block_handle.h \
    runtime/data/extents.c \
    runtime/data/extents.h \
    runtime/data/heap.c \
    runtime/data/heap.h \
    runtime/data/host_chunks.c \
    runtime/data/host_chunks.h \
    runtime/data/own_blocks.c \
    runtime/data/store.c \
    runtime/data/store.h \
    runtime/info.c \
    runtime/machine/blas.c \
    runtime/machine/blas.h \
    runtime/machine/borrowed.c \
    runtime/machine/borrowed.h \
    runtime/machine/bus.c \
    runtime/machine/bus.h \
    runtime/machine/device.h \
    runtime/machine/gpu_division.c \
    runtime/machine/gpu_division.h \
    runtime/machine/host_memory.c \
    runtime/machine/host_memory.h \
    runtime/machine/idle.c \
    runtime/machine/idle.h \
    runtime/machine/layout.c \
    runtime/machine/layout.h \
    runtime/machine/overrides.c \
    runtime/machine/overrides.h \
    runtime/machine/owners.c \
    runtime/machine/owners.h \
    runtime/machine/session.c \
    runtime/machine/session.h \
    runtime/machine/settings.c \
    runtime/machine/settings.h \
    runtime/machine/startup.c \
    runtime/machine/startup.h \
    runtime/memory.c \
    runtime/memory.h \
    runtime/ranks/collective.c \
    runtime/ranks/collective.h \
    runtime/ranks/leads.c \
    runtime/ranks/leads.h \
    runtime/ranks/lockstep.c \
    runtime/ranks/lockstep.h \
    runtime/ranks/transport.h \
    runtime/speed/cost.h \
    runtime/speed/probe.c \
    runtime/speed/probe.h \
    runtime/speed/shares.c \
    runtime/speed/shares.h \
    runtime/status.c \
    runtime/status.h \
    runtime/tasks/backlog.c \
    runtime/tasks/backlog.h \
    runtime/tasks/calling_thread.c \
    runtime/tasks/calling_thread.h \
    runtime/tasks/codelet.c \
    runtime/tasks/codelet.h \
    runtime/tasks/failures.c \
    runtime/tasks/failures.h \
    runtime/tasks/host_team.c \
    runtime/tasks/host_team.h \
    runtime/tasks/job.c \
    runtime/tasks/job.h \
    runtime/tasks/loop.c \
    runtime/tasks/loop.h \
    runtime/tasks/own_tasks.c \
    runtime/tasks/pages.c \
    runtime/tasks/pages.h \
    runtime/tasks/placement.c \
    runtime/tasks/placement.h \
    runtime/tasks/sequence.c \
    runtime/tasks/sequence.h \
    runtime/tasks/stage.h \
    runtime/tasks/task.c \
    runtime/tasks/task.h \
    runtime/tasks/trace.c \
    runtime/tasks/trace.h \
    runtime/tasks/traced.h

if HAVE_MPI
libcore_la_SOURCES += \
    runtime/create_mpi.c \
    runtime/ranks/pacer.c \
    runtime/ranks/pacer.h \
    runtime/ranks/transport_mpi.c \
    runtime/ranks/transport_mpi.h
else
libcore_la_SOURCES += runtime/ranks/transport_none.c
endif

if HAVE_CUDA
libcore_la_SOURCES += runtime/machine/device_cuda.c runtime/speed/device_trials.cu
else
libcore_la_SOURCES += runtime/machine/device_none.c
endif
