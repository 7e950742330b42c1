#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    glob_t found;
    int count = 0;
    FILE *file = fopen(PREFIX "/share/habits/var/count", "r+");
    if (fscanf(file, "%d", &count) != 1) return 1;
    rewind(file);
    fprintf(file, "%d", count + 1);
    fclose(file);
    fclose(fopen("/home/pi/habits/logs/today", "a"));
    fclose(fopen("/var/lib/habits.db.tmp", "w"));
    printf("saved %d ", rename("/var/lib/habits.db.tmp", "/var/lib/habits.db") == 0);
    printf("sounds %d ", glob("/home/pi/habits/*.wav", 0, NULL, &found) == 0);
    fflush(stdout);
    if (system("cd /home/pi/habits && ./step | tr '\\n' ' '")) return 1;
    execlp("sh", "sh", "-ec", "dd status=none if=/home/pi/habits/a.wav", NULL);
}
