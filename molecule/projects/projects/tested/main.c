#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void print_file(const char *path, const char *end) {
    char text[40] = "missing";
    FILE *file = fopen(path, "r");
    if (!file || fgets(text, sizeof text, file)) printf("%s%s", text, end);
}

__attribute__((noinline)) static int look_at(volatile int *nothing) {
    return *nothing;
}

int main(int count, char **words) {
    char path[400] = "";
    if (count > 1) return look_at((int *)words[count]) + 1;
    if (readlink("/proc/self/exe", path, 300) < 0) return 1;
    strcpy(strrchr(path, '/'), "/beside.txt");
    print_file(path, ", ");
    print_file("/etc/tested.conf", "\n");
}
