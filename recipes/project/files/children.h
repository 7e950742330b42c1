/* The part of paths.c that starts other programs.
 *
 * A shell or another of the board's programs does not have this library. So it is given the real path of each of the
 * release's files that its arguments name. Nothing here allocates, since it may run just after a vfork.
 */
#define ENDS_A_WORD " \t\n\"';|&()<>`"
#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._+-@"

/* With no room, it only counts. */
struct text { char *bytes; size_t room, length; };

static void put(struct text *text, const char *bytes, size_t count) {
    if (text->length + count <= text->room) memcpy(text->bytes + text->length, bytes, count);
    text->length += count;
}

/* Another program may mean to write a file of /etc, so of those only a program is redirected. */
static const char *for_a_child(const char *path) {
    const char *real = chosen(path);
    return is_the_boards_to_set(path) && syscall(SYS_faccessat, AT_FDCWD, real, X_OK) ? path : real;
}

/* Put a path in a command for sh, in which `quote` is open, unless it is 0. */
static void put_quoted(struct text *text, const char *path, char quote) {
    if (!path[strspn(path, PLAIN)]) return put(text, path, strlen(path));
    put(text, &quote, quote != 0);
    put(text, "'", 1);
    for (; *path; path++) *path == '\'' ? put(text, "'\\''", 4) : put(text, path, 1);
    put(text, "'", 1);
    put(text, &quote, quote != 0);
}

/* The length of the path with which a text starts. Of a pattern, only the folder is known. */
static size_t path_length(const char *text) {
    size_t length = strcspn(text, ENDS_A_WORD), fixed = strcspn(text, "*?[$\\");
    return fixed < length ? (size_t)((const char *)memrchr(text, '/', fixed) - text) : length;
}

static void put_command(struct text *text, const char *command) {
    char quote = 0, previous = ' ', last_sign = 0;
    while (*command) {
        size_t length = *command == '/' && strchr(ENDS_A_WORD "=", previous) ? path_length(command) : 0;
        if (length && length < PATH_MAX) {
            char path[length + 1];
            *(char *)mempcpy(path, command, length) = '\0';
            const char *real = last_sign == '>' ? to_write(path) : for_a_child(path);
            real == path ? put(text, path, length) : put_quoted(text, real, quote);
        } else {
            length = *command == '\\' && command[1] && quote != '\'' ? 2 : 1;
            if (*command == quote) quote = 0;
            else if (!quote && strchr("'\"", *command)) quote = *command;
            put(text, command, length);
        }
        if (!strchr(" \t'\"", *command)) last_sign = *command;
        command += length;
        previous = command[-1];
    }
    put(text, "", 1);
}

/* As -c and -lc do. */
static int takes_a_command(const char *option) {
    return *option == '-' && !strcmp(option + 1 + strspn(option + 1, "eilux"), "c");
}

/* Put the arguments one after another, and note where each lies. */
static void put_arguments(struct text *text, char *const *given, char **noted) {
    for (size_t i = 0; given[i]; i++) {
        size_t start = text->length;
        if (i && takes_a_command(given[i - 1])) {
            put_command(text, given[i]);
        } else if (i) {
            const char *sign = *given[i] == '/' ? NULL : strchr(given[i], '='), *path = sign ? sign + 1 : given[i];
            const char *real = for_a_child(path);
            if (real != path) put(text, given[i], path - given[i]), put(text, real, strlen(real) + 1);
        }
        if (noted) noted[i] = text->length > start && text->length <= text->room ? text->bytes + start : given[i];
    }
}

static size_t count_of(char *const *words) {
    size_t count = 0;
    while (words[count]) count++;
    return count;
}

/* Declare `arguments`, from `given`. */
#define REAL_ARGUMENTS \
    if (!given) given = none; \
    struct text text = {0}; \
    put_arguments(&text, given, NULL); \
    char bytes[text.length + 1], *arguments[count_of(given) + 1]; \
    text = (struct text){bytes, sizeof bytes, 0}; \
    put_arguments(&text, given, arguments); \
    arguments[count_of(given)] = NULL

static char *const none[] = {NULL};

#define EXECUTE(name) \
    REPLACE(int, name, (const char *path, char *const *given, char *const *environment)) { \
        FIND_REAL(name); \
        REAL_ARGUMENTS; \
        return real(chosen(path), arguments, environment); \
    }
EXECUTE(execv) EXECUTE(execve) EXECUTE(execvp) EXECUTE(execvpe)

#define SPAWN(name) \
    REPLACE(int, name, (void *child, const char *path, void *c, void *d, char *const *given, char *const *environment)) { \
        FIND_REAL(name); \
        REAL_ARGUMENTS; \
        return real(child, chosen(path), c, d, arguments, environment); \
    }
SPAWN(posix_spawn) SPAWN(posix_spawnp)

#define EXECUTE_LIST(name, with_array, has_environment) \
    REPLACE(int, name, (const char *path, char *first, ...)) { \
        va_list rest; \
        size_t count = 0; \
        va_start(rest, first); \
        for (char *word = first; word; word = va_arg(rest, char *)) count++; \
        va_end(rest); \
        char *words[count + 1]; \
        va_start(rest, first); \
        words[0] = first; \
        for (size_t i = 1; i <= count; i++) words[i] = va_arg(rest, char *); \
        char *const *environment = has_environment ? va_arg(rest, char *const *) : environ; \
        va_end(rest); \
        return own_##with_array(path, words, environment); \
    }
EXECUTE_LIST(execl, execve, 0) EXECUTE_LIST(execle, execve, 1) EXECUTE_LIST(execlp, execvp, 0)

#define SHELL(name) \
    REPLACE(long, name, (const char *command, long b)) { \
        FIND_REAL(name); \
        if (!command) return real(command, b); \
        struct text text = {0}; \
        put_command(&text, command); \
        char bytes[text.length]; \
        text = (struct text){bytes, sizeof bytes, 0}; \
        put_command(&text, command); \
        return real(text.length <= text.room ? bytes : command, b); \
    }
SHELL(system) SHELL(popen)
