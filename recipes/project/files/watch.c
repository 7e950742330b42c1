/* Loaded into each program of a project's build. It logs the files that are read, and answers as a board would.
 *
 * It is compiled with LOG, the log's path; CACHE, below which nothing is an input; and, if the build imitates a
 * board, MACHINE. The functions go by assembler names, so that no header renames them or disagrees with their types.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#define REPLACE(type, name, parameters) \
    type own_##name parameters __asm__(#name); \
    type own_##name parameters
#define FIND_REAL(name) \
    static __typeof__(own_##name) *real; \
    if (!real) real = dlsym(RTLD_NEXT, #name)

static int is_input(const char *path) {
    static const char *const system_folders[] = {"/usr/", "/lib", "/bin/", "/sbin/", "/etc/", "/proc/", "/sys/", "/dev/"};
    if (!strncmp(path, CACHE "/", sizeof CACHE))
        return strstr(path, "/.git/") || (getenv("CROSSFLEET_CONFIGURING") && strstr(path, "/_source/"));
    if (!strncmp(path, "/usr/src/", 9) || !strncmp(path, "/usr/local/src/", 15)) return 1;
    for (size_t i = 0; i < sizeof system_folders / sizeof *system_folders; i++)
        if (!strncmp(path, system_folders[i], strlen(system_folders[i]))) return 0;
    return path[0] == '/';
}

static void note(int descriptor) {
    int saved = errno;
    char link[40], path[PATH_MAX];
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    ssize_t length = readlink(link, path, sizeof path - 1);
    if (length > 0 && (path[length] = 0, is_input(path))) {
        int log = syscall(SYS_openat, AT_FDCWD, LOG, O_WRONLY | O_APPEND | O_CLOEXEC);
        if (log >= 0) {
            syscall(SYS_write, log, path, length + 1);
            close(log);
        }
    }
    errno = saved;
}

static int opened(int descriptor, int flags) {
    if (descriptor >= 0 && (flags & O_ACCMODE) == O_RDONLY && !(flags & (O_DIRECTORY | O_PATH))) note(descriptor);
    return descriptor;
}

#define OPEN(name) \
    REPLACE(int, name, (const char *path, int flags, int mode)) { \
        FIND_REAL(name); \
        return opened(real(path, flags, mode), flags); \
    }
#define OPENAT(name) \
    REPLACE(int, name, (int folder, const char *path, int flags, int mode)) { \
        FIND_REAL(name); \
        return opened(real(folder, path, flags, mode), flags); \
    }
#define FOPEN(name) \
    REPLACE(FILE *, name, (const char *path, const char *mode, FILE *reused)) { \
        FIND_REAL(name); \
        FILE *file = real(path, mode, reused); \
        if (file && mode[0] == 'r') note(fileno(file)); \
        return file; \
    }

OPEN(open) OPEN(open64) OPEN(__open_2) OPEN(__open64_2)
OPENAT(openat) OPENAT(openat64) OPENAT(__openat_2) OPENAT(__openat64_2)
FOPEN(fopen) FOPEN(fopen64) FOPEN(freopen) FOPEN(freopen64)

REPLACE(DIR *, opendir, (const char *path)) {
    FIND_REAL(opendir);
    DIR *folder = real(path);
    if (folder) note(dirfd(folder));
    return folder;
}

#ifdef MACHINE
REPLACE(int, uname, (struct utsname *system)) {
    int result = syscall(SYS_uname, system);
    strcpy(system->machine, MACHINE);
    return result;
}

/* The namespace has one user and one group. A release has no owners anyway. */
#define CHOWN(name) \
    REPLACE(int, name, (long a, long b, long c, long d, long e)) { \
        FIND_REAL(name); \
        return real(a, b, c, d, e) == 0 || errno == EINVAL || errno == EPERM ? 0 : -1; \
    }
CHOWN(chown) CHOWN(lchown) CHOWN(fchown) CHOWN(fchownat)
#endif
