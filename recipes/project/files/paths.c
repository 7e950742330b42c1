/* Shows a release's root/ to its programs as if it lay at /.
 *
 * It holds packages' data and plugins, and what the project installs to absolute paths. A file there hides the
 * board's, except under /etc, where the board's comes first. Folders that both have are listed as one. Nothing that is
 * opened for writing is redirected. The functions go by assembler names, so that no header renames them.
 */
#define _GNU_SOURCE
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REPLACE(type, name, parameters) \
    type own_##name parameters __asm__(#name); \
    type own_##name parameters
#define FIND_REAL(name) \
    static __typeof__(own_##name) *real; \
    if (!real) real = find_real(#name)
#define MOST_MERGED 64

static void *find_real(const char *name) {
    void *found = dlsym(RTLD_NEXT, name);
    /* Those that only older programs call have no default version. */
    return found ? found : dlvsym(RTLD_NEXT, name, sizeof(long) == 4 ? "GLIBC_2.4" : "GLIBC_2.17");
}

static int exists(const char *path) {
    return syscall(SYS_faccessat, AT_FDCWD, path, F_OK) == 0;
}

static int is_folder(const char *path) {
    int descriptor = syscall(SYS_openat, AT_FDCWD, path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    return descriptor >= 0 && close(descriptor) == 0;
}

/* The release's own copy, or NULL. It lasts until the thread's next call. */
static const char *own_copy(const char *path) {
    static __thread char copy[PATH_MAX];
    static const char *self;
    Dl_info library;
    if (!path || path[0] != '/' || !path[1]) return NULL;
    if (!self && dladdr(&self, &library)) self = library.dli_fname;
    if (!self) return NULL;
    int saved = errno;
    int length = snprintf(copy, sizeof copy, "%.*s/../root%s", (int)(strrchr(self, '/') - self), self, path);
    int is_there = length < (int)sizeof copy && exists(copy);
    errno = saved;
    return is_there ? copy : NULL;
}

static const char *chosen(const char *path) {
    const char *copy = own_copy(path);
    if (!copy) return path;
    int saved = errno;
    int board_wins = exists(path) && (!strncmp(path, "/etc/", 5) || is_folder(copy));
    errno = saved;
    return board_wins ? path : copy;
}

static const char *to_open(const char *path, int flags) {
    return (flags & (O_ACCMODE | O_CREAT)) == O_RDONLY ? chosen(path) : path;
}

/* Every argument of these is a word, so six words carry them all. */
#define FIRST(name, choice) \
    REPLACE(long, name, (const char *path, long b, long c, long d, long e, long f)) { \
        FIND_REAL(name); \
        return real(choice, b, c, d, e, f); \
    }
#define SECOND(name, choice) \
    REPLACE(long, name, (long a, const char *path, long c, long d, long e, long f)) { \
        FIND_REAL(name); \
        return real(a, choice, c, d, e, f); \
    }
#define OPEN(name) FIRST(name, to_open(path, b))
#define OPENAT(name) SECOND(name, to_open(path, c))
#define FOPEN(name) FIRST(name, strpbrk((const char *)b, "wa+") ? path : chosen(path))
#define PATH(name) FIRST(name, chosen(path))
#define PATH_AT(name) SECOND(name, chosen(path))

OPEN(open) OPEN(open64) OPEN(__open_2) OPEN(__open64_2)
OPENAT(openat) OPENAT(openat64) OPENAT(__openat_2) OPENAT(__openat64_2)
FOPEN(fopen) FOPEN(fopen64) FOPEN(freopen) FOPEN(freopen64)
PATH(stat) PATH(stat64) PATH(lstat) PATH(lstat64) PATH(__stat64_time64) PATH(__lstat64_time64)
PATH(access) PATH(eaccess) PATH(euidaccess) PATH(readlink) PATH(realpath) PATH(__realpath_chk) PATH(chdir)
PATH(scandir) PATH(scandir64) PATH(execv) PATH(execve) PATH(execvp)
PATH_AT(fstatat) PATH_AT(fstatat64) PATH_AT(__fstatat64_time64) PATH_AT(statx) PATH_AT(faccessat)
PATH_AT(__xstat) PATH_AT(__xstat64) PATH_AT(__lxstat) PATH_AT(__lxstat64) PATH_AT(posix_spawn) PATH_AT(posix_spawnp)

/* A tail call, so that the loader still sees who asks, and searches that one's folders. */
REPLACE(void *, dlopen, (const char *path, int flags)) {
    FIND_REAL(dlopen);
    return real(chosen(path), flags);
}

/* For each open folder of the board, the release's folder that is listed after it. */
static struct { DIR *boards, *own; } merged[MOST_MERGED];

static DIR **second_half(DIR *folder) {
    for (int i = 0; folder && i < MOST_MERGED; i++)
        if (merged[i].boards == folder) return &merged[i].own;
    return NULL;
}

REPLACE(DIR *, opendir, (const char *path)) {
    FIND_REAL(opendir);
    const char *copy = own_copy(path);
    DIR *boards = real(path);
    if (!copy || !boards) return copy ? real(copy) : boards;
    for (int i = 0; i < MOST_MERGED; i++)
        if (__sync_bool_compare_and_swap(&merged[i].boards, NULL, boards)) {
            merged[i].own = real(copy);
            break;
        }
    return boards;
}

REPLACE(int, closedir, (DIR *folder)) {
    FIND_REAL(closedir);
    for (int i = 0; folder && i < MOST_MERGED; i++)
        if (merged[i].boards == folder) {
            if (merged[i].own) real(merged[i].own);
            __sync_bool_compare_and_swap(&merged[i].boards, folder, NULL);
        }
    return real(folder);
}

#define READDIR(name, kind) \
    REPLACE(struct kind *, name, (DIR *folder)) { \
        FIND_REAL(name); \
        struct kind *entry = real(folder); \
        DIR **own = entry ? NULL : second_half(folder); \
        int saved = errno; \
        while (own && *own && (entry = real(*own)) && !syscall(SYS_faccessat, dirfd(folder), entry->d_name, F_OK)) \
            continue; \
        errno = saved; \
        return entry; \
    }
READDIR(readdir, dirent) READDIR(readdir64, dirent64)
