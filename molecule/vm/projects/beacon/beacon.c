// A service that says who it is in its data folder, and can be made to end in several ways.
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

int ask_the_system(const char *question);

static void say_ready(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    strncpy(address.sun_path, path, sizeof address.sun_path - 1);
    sendto(socket(AF_UNIX, SOCK_DGRAM, 0), "READY=1", 7, 0, (struct sockaddr *)&address, sizeof address);
}

int main(int argc, char **argv) {
    if (argc < 2) return 2;
    if (strcmp(argv[1], "serve")) return ask_the_system(argv[1]);

    if (chdir(getenv("CROSSFLEET_DATA"))) return 2;
    int has_network = system("grep -qE '^eth0\\s+00000000' /proc/net/route") == 0;
    FILE *file = fopen("beacon", "w");
    fprintf(file, "%s|%s|%s|%s", VERSION, has_network ? "online" : "offline", argv[2], getenv("GREETING"));
    fclose(file);

    if (getenv("NOTIFY_SOCKET")) say_ready(getenv("NOTIFY_SOCKET"));
    if (*getenv("ENDS_WITH")) return atoi(getenv("ENDS_WITH"));
    for (int second = 0; access("poison", F_OK) && (!DIES_AFTER || second < DIES_AFTER); second++) sleep(1);
    fprintf(stderr, "the camera is gone\n");
    if (!access("fatal", F_OK)) abort();
    return 7;
}
