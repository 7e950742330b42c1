int is_missing(const char *path);

int main(int count, char **words) { return is_missing(count > 1 ? words[1] : DATA "/sample.txt"); }
