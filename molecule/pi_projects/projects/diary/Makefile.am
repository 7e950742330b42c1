AM_CPPFLAGS = -DSTATE='"$(localstatedir)/diary"'
bin_PROGRAMS = diary
lib_LTLIBRARIES = liblines.la
liblines_la_SOURCES = lines.c
LDADD = liblines.la

check_PROGRAMS = counts
TESTS = counts writes.sh

install-data-local:
	$(MKDIR_P) $(DESTDIR)$(localstatedir)/diary
