EXTRA_DIST += tests/fuzz/readers.c tests/fuzz/samples

# `make fuzz` needs clang. Only formats/ is instrumented: its objects come before the library's.
FUZZ_CC = clang
fuzz_flags = -O1 -g -DBLOCK_BYTES=1024 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
fuzz_sources = tests/fuzz/readers.c $(filter formats/%.c formats/%.cpp,$(libcore_la_SOURCES))
fuzz_objects = $(patsubst %,fuzzers/objects/%.o,$(basename $(fuzz_sources)))
fuzz_readers = $(notdir $(wildcard $(srcdir)/tests/fuzz/samples/*))

.PHONY: fuzz
fuzz: $(fuzz_readers:%=fuzzers/%)

fuzzers/objects/%.o: %.c
	@$(MKDIR_P) $(@D)
	$(AM_V_CC)$(FUZZ_CC) -std=c11 $(AM_CPPFLAGS) $(CPPFLAGS) $(fuzz_flags) -MMD -MP -c -o $@ $<

fuzzers/objects/%.o: %.cpp
	@$(MKDIR_P) $(@D)
	$(AM_V_CXX)$(FUZZ_CC) $(cxx_dialect) $(AM_CPPFLAGS) $(CPPFLAGS) $(fuzz_flags) -MMD -MP -c -o $@ $<

fuzzers/readers: $(fuzz_objects) libcore.la
	$(AM_V_CCLD)$(FUZZ_CC) $(fuzz_flags) $(DEPENDENCY_RUN_PATHS) $(LDFLAGS) -o $@ \
	    -Wl,--defsym=__wrap_cpu_worker_count=no_workers,--wrap=cpu_worker_count \
	    -Wl,--defsym=__wrap_require_host_memory=little_memory,--wrap=require_host_memory \
	    $(fuzz_objects) .libs/libcore.a $(dependency_libraries) $(LIBS)

# The program's name chooses the reader.
$(fuzz_readers:%=fuzzers/%): fuzzers/readers
	@ln -sf readers $@

-include $(wildcard $(fuzz_objects:.o=.d))
