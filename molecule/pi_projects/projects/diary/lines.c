#include <stdio.h>

int lines_in(const char *path) {
    FILE *file = fopen(path, "r");
    int count = 0;
    for (int letter; file && (letter = getc(file)) != EOF;) count += letter == '\n';
    return count;
}
