# What tells other build systems where Coppice is. These files are written while installing, since
# `make install prefix=DIR` may name other folders than configure did.
EXTRA_DIST += packaging/coppice.pc.in

pkgconfigdir = $(libdir)/pkgconfig
descriptions = $(pkgconfigdir)/coppice.pc

fill_in_description = $(SED) \
    -e 's|@prefix[@]|$(prefix)|g' \
    -e 's|@libdir[@]|$(libdir)|g' \
    -e 's|@includedir[@]|$(includedir)|g' \
    -e 's|@PACKAGE_VERSION[@]|$(PACKAGE_VERSION)|g'

install-data-local:
	for file in $(descriptions); do \
	    $(MKDIR_P) "$(DESTDIR)$${file%/*}" && \
	    $(fill_in_description) "$(srcdir)/packaging/$${file##*/}.in" >"$(DESTDIR)$$file" && \
	    chmod 644 "$(DESTDIR)$$file" || exit; \
	done

uninstall-local:
	for file in $(descriptions); do rm -f "$(DESTDIR)$$file"; done
