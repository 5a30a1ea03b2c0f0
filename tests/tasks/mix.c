#include "tests/tasks/mix.h"

#include "tests/support/harness.h"

void mix_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    const mix *how = arguments;
    for (int64_t i = 0; i < how->count; i++) {
        mix_element(*how, data[0], data[1], i);
    }
    if (how->end == FAILS_WITH_MESSAGE) {
        coppice_fail(self, "mix %g gave up", how->addend);
    } else if (how->end == FAILS_AS_A_KERNEL && self->failure_key < *self->failure) {
        *self->failure = self->failure_key;
    }
}

const coppice_codelet mix_codelet = {.name = "mix",
                                     .cpu = mix_cpu,
#ifdef HAVE_CUDA
                                     .cuda = mix_cuda
#endif
};

coppice_task mix_task(mix *how, coppice_block *target, coppice_block *source)
{
    how->count = how->count > 0 ? how->count : coppice_block_bytes(target) / 8;
    how->source_count = coppice_block_bytes(source) / 8;
    return (coppice_task){
        &mix_codelet,
        {{target, how->keeps ? COPPICE_READ_WRITE : COPPICE_WRITE}, {source, COPPICE_READ}},
        COPPICE_ARGUMENTS(*how)};
}

coppice_block *new_block(coppice_context *context, int owner, int64_t doubles)
{
    coppice_block *block = NULL;
    EXPECT_OK(coppice_block_create(context, owner, 8 * doubles, &block));
    return block;
}

double first_double(coppice_block *block)
{
    double value = NAN;
    EXPECT_OK(coppice_block_get(block, &value, sizeof value));
    return value;
}
