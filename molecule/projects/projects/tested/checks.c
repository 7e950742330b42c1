#include <stdio.h>

int is_missing(const char *path) { return !fopen(path, "r"); }
