#include <stdio.h>

int lines_in(const char *path);

int main(void) {
    FILE *file = fopen(STATE "/entries", "a");
    if (!file || fputs("Dear diary\n", file) < 0 || fclose(file)) return perror(STATE), 1;
    printf("%d entries\n", lines_in(STATE "/entries"));
}
