/* The limits of control groups, read from folders that are laid out as Linux shows them. */
#include "runtime/machine/host_memory.h"
#include "tests/runtime/folder.h"
#include "tests/runtime/groups.h"

static void tightest_group_above_counts(void **state)
{
    (void)state;
    const char *root = test_folder();
    write_file_in(root, "proc/self/cgroup", "0::/slurm/job_7/step_0\n");
    write_file_in(root, "sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n");
    assert_int_equal(room_in_control_groups(root), INT64_MAX);

    write_file_in(root, "sys/fs/cgroup/slurm/job_7/memory.max", "5000\n");
    write_file_in(root, "sys/fs/cgroup/slurm/job_7/memory.stat", "file 3000\nanon 1000\n");
    assert_int_equal(room_in_control_groups(root), 4000);

    write_file_in(root, "sys/fs/cgroup/slurm/memory.max", "9000\n");
    write_file_in(root, "sys/fs/cgroup/slurm/memory.stat", "anon 7000\n");
    assert_int_equal(room_in_control_groups(root), 2000);
}

static void containers_group_is_the_top(void **state)
{
    (void)state;
    const char *root = test_folder();
    write_file_in(root, "sys/fs/cgroup/memory.max", "5000\n");
    write_file_in(root, "sys/fs/cgroup/memory.stat", "anon 1000\n");
    write_file_in(root, "proc/self/cgroup", "0::/\n");
    assert_int_equal(room_in_control_groups(root), 4000);
    write_file_in(root, "proc/self/cgroup", "0::/docker/1f2e\n");
    assert_int_equal(room_in_control_groups(root), 4000);
}

static void first_version_is_read_too(void **state)
{
    (void)state;
    const char *root = test_folder();
    write_file_in(root, "proc/self/cgroup", "12:cpuset:/other\n11:memory:/job/step\n0::/\n");
    write_file_in(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    assert_int_equal(room_in_control_groups(root), INT64_MAX);
    write_file_in(root, "sys/fs/cgroup/memory/job/memory.limit_in_bytes", "5000\n");
    write_file_in(root, "sys/fs/cgroup/memory/job/memory.stat", "rss 0\ntotal_rss 1500\n");
    assert_int_equal(room_in_control_groups(root), 3500);
}

static const struct CMUnitTest tests[] = {
    TEST_WITH_FOLDER(tightest_group_above_counts),
    TEST_WITH_FOLDER(containers_group_is_the_top),
    TEST_WITH_FOLDER(first_version_is_read_too),
};

const test_group control_groups_group = {"control_groups", tests, COUNT_OF(tests), NULL};
