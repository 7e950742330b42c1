PREFIX ?= /usr/local
CFLAGS = -DUNIT='"$(UNIT)"'

all: meter read-probe

install: all
	install meter read-probe twice note-down $(PREFIX)/bin
	install -d $(PREFIX)/share/meter /var/lib/meter /var/log
	echo 5 >$(PREFIX)/share/meter/scale
	echo $(UNIT) >/var/lib/meter/unit
	echo 0 >/var/lib/meter/count

# The test is compiled and removed by its own rule, and leaves a mark that it has passed.
test: passed
passed: test.c
	$(CC) -o tested test.c && ./tested && rm tested
	touch $@
