# What tells other build systems where Coppice is. These files are written while installing, since
# `make install prefix=DIR` may name other folders than configure did.
EXTRA_DIST += $(wildcard $(srcdir)/packaging/*.in)

pkgconfigdir = $(libdir)/pkgconfig
cmakedir = $(libdir)/cmake/Coppice
descriptions = $(pkgconfigdir)/coppice.pc $(cmakedir)/CoppiceConfig.cmake \
    $(cmakedir)/CoppiceConfigVersion.cmake
if HAVE_MPI
descriptions += $(pkgconfigdir)/coppice-mpi-init.pc
endif

# A program finds the library without LD_LIBRARY_PATH, unless the loader looks there anyway.
comma = ,
system_folders = /lib /lib64 /usr/lib /usr/lib64 /usr/lib/%-linux-gnu
run_path = $(if $(filter $(system_folders),$(libdir)),,-Wl$(comma)-rpath$(comma)$${libdir} )

fill_in_description = $(SED) \
    -e 's|@prefix[@]|$(prefix)|g' \
    -e 's|@libdir[@]|$(libdir)|g' \
    -e 's|@includedir[@]|$(includedir)|g' \
    -e 's|@prefixed_libdir[@]|$(libdir:$(prefix)/%=$${prefix}/%)|g' \
    -e 's|@prefixed_includedir[@]|$(includedir:$(prefix)/%=$${prefix}/%)|g' \
    -e 's|@run_path[@]|$(run_path)|g' \
    -e 's|@starpu_pcfiledir[@]|$(starpu_pcfiledir)|g' \
    -e 's|@have_cuda[@]|$(have_cuda)|g' \
    -e 's|@have_mpi[@]|$(have_mpi)|g' \
    -e 's|@PACKAGE_VERSION[@]|$(PACKAGE_VERSION)|g'

install-data-local:
	for file in $(descriptions); do \
	    $(MKDIR_P) "$(DESTDIR)$${file%/*}" && \
	    $(fill_in_description) "$(srcdir)/packaging/$${file##*/}.in" >"$(DESTDIR)$$file" && \
	    chmod 644 "$(DESTDIR)$$file" || exit; \
	done

uninstall-local:
	for file in $(descriptions); do rm -f "$(DESTDIR)$$file"; done

# The page is kept in the source, so that a build need not run what it compiles.
dist_man_MANS = packaging/coppice.1
EXTRA_DIST += packaging/man-page.sh packaging/spack_repo

.PHONY: man-page
man-page: coppice$(EXEEXT)
	bash $(srcdir)/packaging/man-page.sh ./coppice$(EXEEXT) >coppice.1.new
	mv coppice.1.new $(srcdir)/packaging/coppice.1
