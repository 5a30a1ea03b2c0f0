# Tests of users' own tasks.
