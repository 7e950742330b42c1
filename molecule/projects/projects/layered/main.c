#include <stdio.h>

int answer(void);

int main(int count, char **words) {
    extern char *program_invocation_short_name;
    (void)words;
    printf("%d from %s\n", answer(), program_invocation_short_name);
    return count > 1;
}
