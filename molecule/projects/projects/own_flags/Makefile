# It names the compiler, replaces every flag, writes out /usr/include, and leaves its program beside the source.
CC = gcc
CFLAGS = -O2 -march=native -I/usr/include
LDFLAGS = -s

own_flags: main.c
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $< /usr/lib/arm-linux-gnueabihf/libz.so
