# Builds against an installed Coppice. For GPUs too: make NVCC=nvcc
CC = mpicc
CFLAGS = -O2
NVCCFLAGS = -O2 -arch=sm_80
CPPFLAGS += $(shell pkg-config --cflags coppice)
LDLIBS += $(shell pkg-config --libs coppice) -lm

pagerank: pagerank.o

ifdef NVCC
CUDA_LIBDIR = $(dir $(realpath $(shell command -v $(NVCC))))../lib64
CPPFLAGS += -DWITH_CUDA
LDLIBS += -L$(CUDA_LIBDIR) -Wl,-rpath,$(CUDA_LIBDIR) -lcudart -lstdc++

pagerank: kernels.o

%.o: %.cu
	$(NVCC) $(CPPFLAGS) $(NVCCFLAGS) -c $< -o $@
endif
