sbin_PROGRAMS = configured
noinst_PROGRAMS = squares
pkgdata_DATA = word.txt
configured_CPPFLAGS = -DDATA=\"$(pkgdatadir)\"
BUILT_SOURCES = squares.h

squares.h: squares
	./squares >$@
