#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROBE "/usr/local/bin/read-probe"
#define STATE "/var/lib/meter"

static int number_in(FILE *file) {
    int number;
    return file && fscanf(file, "%d", &number) == 1 ? number : -1;
}

static int start_helpers(void) {
    int status;
    if (!fork()) _exit(execl(PROBE, "read-probe", (char *)NULL));
    wait(&status);
    printf("popen %d, ", number_in(popen(PROBE " 2>&1", "r")));
    printf("quoted %d, ", number_in(popen("echo \"$('" PROBE "')\" | cat", "r")));
    printf("system %d, execl %d, ", system("true && " PROBE " >/dev/null"), status);
    printf("script %d, ", number_in(popen("/usr/local/bin/twice", "r")));
    printf("data %d\n", number_in(popen("cat /usr/local/share/meter/sc*", "r")));
    return 0;
}

static int count(void) {
    char unit[20], scratch[] = STATE "/count.XXXXXX";
    int runs = number_in(fopen(STATE "/count", "r")) + 1;
    if (dprintf(mkstemp(scratch), "%d\n", runs) < 0 || rename(scratch, STATE "/count")) return perror(STATE), 1;
    if (fscanf(fopen(STATE "/unit", "r"), "%19s", unit) != 1) return 1;
    printf("run %d in %s\n", runs, unit);
    return 0;
}

int main(int words, char **word) {
    if (words > 1 && !strcmp(word[1], "room")) return system("cat \"$CROSSFLEET_CONFIG/room\"");
    return words > 1 && !strcmp(word[1], "helpers") ? start_helpers() : count();
}
