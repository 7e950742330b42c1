#include <stdio.h>

static const int squares[] = {
#include "squares.h"
};

static void print_word_in(const char *path) {
    char word[20] = "missing";
    FILE *file = fopen(path, "r");
    if (!file || fscanf(file, "%19s", word) == 1) printf(", %s", word);
}

int main(void) {
    printf("%s, %d bits, 7 squared is %d, %s", MACHINE, BITS, squares[7], VOICE);
    print_word_in(DATA "/word.txt");
    print_word_in("/opt/configured/share/configured/word.txt");
    puts("");
}
