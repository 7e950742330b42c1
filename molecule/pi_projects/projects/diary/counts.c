int lines_in(const char *path);

/* It reads one source as data. The other is of no use on a board. */
int main(void) { return lines_in("lines.c") != 8; }
