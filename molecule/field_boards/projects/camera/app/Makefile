LDLIBS = $(shell pkg-config --libs cam)
camera:
