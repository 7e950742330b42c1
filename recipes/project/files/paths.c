/* Shows a release's root/ to its programs as if it lay at /.
 *
 * It holds packages' data and plugins, and what the project installs to absolute paths. A file there hides the
 * board's, except for settings and certificates, where the board's comes first. Folders that both have are listed as
 * one. Nothing is written there. A state folder lies in the app's data folder, for reading and writing alike.
 *
 * The functions go by assembler names, so that no header renames them.
 */
#define _GNU_SOURCE
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#define REPLACE(type, name, parameters) \
    type own_##name parameters __asm__(#name); \
    type own_##name parameters
#define FIND_REAL(name) \
    static __typeof__(own_##name) *real; \
    if (!real) real = find_real(#name)
#define MOST_MERGED 64
#ifndef STATE_FOLDERS
#define STATE_FOLDERS
#define PROGRAM_FOLDERS
#endif

static const struct state { const char *path, *in_data; int is_a_file; } state_folders[] = {STATE_FOLDERS {NULL}};
/* The project's own. A board may still have them from an install by hand, with the programs of that time. */
static const char *const program_folders[] = {PROGRAM_FOLDERS NULL};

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

/* Room for a path, which lasts until the thread has asked for three more. A call may take two paths. */
static char *next_buffer(void) {
    static __thread char buffers[3][PATH_MAX];
    static __thread unsigned next;
    return buffers[next++ % 3];
}

/* The path of FOLDER/REST from the release's top, or NULL. */
static char *in_release(const char *folder, const char *rest) {
    static const char *self;
    Dl_info library;
    if (!self && dladdr(&self, &library)) self = library.dli_fname;
    if (!self) return NULL;
    char *path = next_buffer();
    int length = snprintf(path, PATH_MAX, "%.*s/../%s%s", (int)(strrchr(self, '/') - self), self, folder, rest);
    return length < PATH_MAX ? path : NULL;
}

/* The launcher has named it. It is noted as the program starts, since that may clear its environment. */
static char data_folder[PATH_MAX];

__attribute__((constructor)) static void find_data_folder(void) {
    const char *named = getenv("CROSSFLEET_DATA");
    if (!named) named = in_release(".crossfleet/here/data", "");
    if (named && !*data_folder) snprintf(data_folder, sizeof data_folder, "%s", named);
}

/* What follows a start of a path, however many slashes either has. NULL if the path has another start. */
static const char *after(const char *folder, const char *path) {
    for (; *folder; folder++, path++) {
        if (*folder != *path) return NULL;
        while (*folder == '/' && folder[1] == '/') folder++;
        while (*path == '/' && path[1] == '/') path++;
    }
    return path;
}

static int is_below(const char *folder, const char *path) {
    const char *rest = after(folder, path);
    return rest && (!*rest || *rest == '/');
}

/* Where a path lies in the data folder, or the path itself if it is in no state folder. */
static const char *to_write(const char *path) {
    for (const struct state *each = state_folders; path && each->path; each++) {
        const char *rest = after(each->path, path);
        /* A file is saved by way of others, such as NAME.tmp or SQLite's NAME-journal. */
        if (!rest || !strchr(each->is_a_file ? ".-~" : "/", *rest)) continue;
        if (!*data_folder) find_data_folder(); /* another library's constructor may come before ours */
        char *moved = next_buffer();
        if (snprintf(moved, PATH_MAX, "%s/%s%s", data_folder, each->in_data, rest) < PATH_MAX) return moved;
    }
    return path;
}

/* The release's own copy, or NULL. */
static const char *own_copy(const char *path) {
    if (!path || path[0] != '/' || !path[1]) return NULL;
    int saved = errno;
    const char *copy = in_release("root", path);
    int is_there = copy && exists(copy);
    errno = saved;
    return is_there ? copy : NULL;
}

static int is_the_boards_to_set(const char *path) {
    return is_below("/etc", path) || is_below("/usr/lib/ssl", path);
}

static int is_a_program_folder(const char *path) {
    for (const char *const *each = program_folders; *each; each++)
        if (is_below(*each, path)) return 1;
    return 0;
}

static const char *chosen(const char *path) {
    const char *state = to_write(path);
    const char *copy = state == path ? own_copy(path) : NULL;
    if (!copy) return state;
    int saved = errno;
    int board_wins = exists(path) && (is_the_boards_to_set(path) || (is_folder(copy) && !is_a_program_folder(path)));
    errno = saved;
    return board_wins ? path : copy;
}

static const char *to_open(const char *path, int flags) {
    return (flags & (O_ACCMODE | O_CREAT)) == O_RDONLY ? chosen(path) : to_write(path);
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
#define FOPEN(name) FIRST(name, strpbrk((const char *)b, "wa+") ? to_write(path) : chosen(path))
#define PATH(name) FIRST(name, chosen(path))
#define PATH_AT(name) SECOND(name, chosen(path))

OPEN(open) OPEN(open64) OPEN(__open_2) OPEN(__open64_2)
OPENAT(openat) OPENAT(openat64) OPENAT(__openat_2) OPENAT(__openat64_2)
FOPEN(fopen) FOPEN(fopen64) FOPEN(freopen) FOPEN(freopen64)
PATH(stat) PATH(stat64) PATH(lstat) PATH(lstat64) PATH(__stat64_time64) PATH(__lstat64_time64)
PATH(access) PATH(eaccess) PATH(euidaccess) PATH(readlink) PATH(realpath) PATH(__realpath_chk) PATH(chdir)
PATH(scandir) PATH(scandir64) PATH(ftw) PATH(ftw64) PATH(nftw) PATH(nftw64) PATH(__readlink_chk)
PATH(statfs) PATH(statfs64) PATH(statvfs) PATH(statvfs64) PATH(pathconf) PATH(ftok) PATH(canonicalize_file_name)
PATH_AT(fstatat) PATH_AT(fstatat64) PATH_AT(__fstatat64_time64) PATH_AT(statx) PATH_AT(faccessat)
PATH_AT(__xstat) PATH_AT(__xstat64) PATH_AT(__lxstat) PATH_AT(__lxstat64) PATH_AT(readlinkat) PATH_AT(inotify_add_watch)

#define WRITE(name) FIRST(name, to_write(path))
#define WRITE_AT(name) SECOND(name, to_write(path))
#define WRITE_TWO(name) \
    REPLACE(int, name, (const char *from, const char *to)) { \
        FIND_REAL(name); \
        return real(to_write(from), to_write(to)); \
    }
#define WRITE_TWO_AT(name) \
    REPLACE(int, name, (int a, const char *from, int c, const char *to, int flags)) { \
        FIND_REAL(name); \
        return real(a, to_write(from), c, to_write(to), flags); \
    }

WRITE(creat) WRITE(creat64) WRITE(mkdir) WRITE(mkfifo) WRITE(rmdir) WRITE(unlink) WRITE(remove) WRITE(truncate)
WRITE(truncate64) WRITE(chmod) WRITE(chown) WRITE(lchown) WRITE(utime) WRITE(utimes) WRITE(mknod)
WRITE_AT(__xmknod) WRITE_AT(mknodat) WRITE_AT(mkdirat) WRITE_AT(mkfifoat) WRITE_AT(unlinkat) WRITE_AT(fchmodat) WRITE_AT(fchownat) WRITE_AT(utimensat)
WRITE_TWO(rename) WRITE_TWO(link) WRITE_TWO(symlink) WRITE_TWO_AT(renameat) WRITE_TWO_AT(renameat2) WRITE_TWO_AT(linkat)

/* The release's own matches hide the board's, and under /etc it is the other way round. */
#define GLOB(name) \
    REPLACE(int, name, (const char *pattern, long flags, long c, long d)) { \
        FIND_REAL(name); \
        const char *state = to_write(pattern), *moved = *pattern == '/' ? in_release("root", pattern) : NULL; \
        char own[PATH_MAX]; \
        if (state != pattern || !moved) return real(strcpy(own, strlen(state) < PATH_MAX ? state : ""), flags, c, d); \
        int board_wins = is_the_boards_to_set(pattern) || strcspn(pattern, "*?[{") <= strcspn(pattern + 1, "/"); \
        strcpy(own, moved); \
        int status = real(board_wins ? pattern : own, flags & ~(NO_CHECK | NO_MAGIC), c, d); \
        if (status == NO_MATCH && board_wins) status = real(own, flags & ~(NO_CHECK | NO_MAGIC), c, d); \
        return status == NO_MATCH ? real(pattern, flags, c, d) : status; \
    }
enum { NO_MATCH = 3, NO_CHECK = 1 << 4, NO_MAGIC = 1 << 11 }; /* glob.h would rename the functions */
GLOB(glob) GLOB(glob64)

/* These fill in the end of the name, which the caller must get back. */
#define TEMPORARY(name) \
    REPLACE(long, name, (char *pattern, long b, long c)) { \
        FIND_REAL(name); \
        char *moved = (char *)to_write(pattern), *last = strrchr(pattern, '/'); \
        long result = real(moved, b, c); \
        if (moved != pattern) strcpy(last, strrchr(moved, '/')); \
        return result == (long)moved ? (long)pattern : result; \
    }
TEMPORARY(mkstemp) TEMPORARY(mkstemp64) TEMPORARY(mkostemp) TEMPORARY(mkostemp64) TEMPORARY(mkstemps)
TEMPORARY(mkstemps64) TEMPORARY(mkdtemp)

#define SOCKET(name) \
    REPLACE(int, name, (int descriptor, const struct sockaddr_un *address, socklen_t size)) { \
        FIND_REAL(name); \
        struct sockaddr_un moved = {0}; \
        if (!address || size < sizeof(sa_family_t) || size > sizeof moved || address->sun_family != AF_UNIX) \
            return real(descriptor, address, size); \
        memcpy(&moved, address, size < sizeof moved ? size : sizeof moved - 1); \
        const char *path = to_write(moved.sun_path); \
        if (path == moved.sun_path) return real(descriptor, address, size); \
        if (strlen(path) >= sizeof moved.sun_path) return errno = ENAMETOOLONG, -1; \
        memmove(moved.sun_path, path, strlen(path) + 1); \
        return real(descriptor, &moved, sizeof moved); \
    }
SOCKET(bind) SOCKET(connect)

#include "children.h"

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
    const char *state = to_write(path);
    const char *copy = state == path ? own_copy(path) : NULL;
    DIR *boards = real(state);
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
