/* supervise RULES LOG MACHINE COMMAND...: run a command that sees only what RULES allow, and log what it reaches for.
 *
 * A seccomp filter stops each system call that takes a path, so a static program is held like any other. supervisor.py
 * writes RULES and reads LOG. Unless MACHINE is empty, uname gives that, chown does nothing, and the device tree and
 * cpuinfo are those in /Proc.
 */
#define _GNU_SOURCE
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <search.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNT(array) (sizeof array / sizeof *array)
#define LONGEST (3 * PATH_MAX)
#define MOST_LINKS 40
#define GO_ON 1 /* in place of a call's result: the kernel is to run it */
#define NONE -1
#define DEVICE_TREE "/proc/device-tree"
#define MOST_DIVERTED 256
#define MOST_PROCESSES (1 << 22) /* Linux has no higher ID */
#define CALL_ENDED (SIGTRAP | 0x80)

/* A rule holds for a path and all below it, but all below a folder that is only ON_THE_WAY is hidden. */
enum rule { HIDDEN = 'h', ON_THE_WAY = 'o', READ_ONLY = 'r', SYSTEM = 's', SCRATCH = 'w', LOGGED = 'l' };
/* The first six go in the log. */
enum use { LOOK = 'l', READ = 'r', WRITE = 'w', COMPILE = 'c', MAKE = 'm', LIST = 'd', OPEN, PRINT, MAKE_FOLDER, CHOWN, UNAME, UNSUPPORTED };
enum links { FOLLOW, STAY, BY_FLAG };

/* `folder`, `path` and `flags` are the numbers of arguments. A call that takes two paths has two rows. */
static const struct call { long number; enum use use; enum links links; int folder, path, flags; } calls[] = {
    {SYS_openat, OPEN, FOLLOW, 0, 1, 2},
    {SYS_statx, LOOK, BY_FLAG, 0, 1, 2},
    {SYS_faccessat, LOOK, FOLLOW, 0, 1, NONE},
    {SYS_readlinkat, LOOK, STAY, 0, 1, NONE},
    {SYS_chdir, LOOK, FOLLOW, NONE, 0, NONE},
    {SYS_getdents64, LIST, FOLLOW, 0, NONE, NONE},
    {SYS_execve, READ, FOLLOW, NONE, 0, NONE},
    {SYS_execveat, READ, FOLLOW, 0, 1, NONE},
    {SYS_mkdirat, MAKE_FOLDER, STAY, 0, 1, NONE},
    {SYS_mknodat, WRITE, STAY, 0, 1, NONE},
    {SYS_unlinkat, WRITE, STAY, 0, 1, NONE},
    {SYS_symlinkat, WRITE, STAY, 1, 2, NONE},
    {SYS_linkat, READ, STAY, 0, 1, NONE}, {SYS_linkat, WRITE, STAY, 2, 3, NONE},
    {SYS_renameat, WRITE, STAY, 0, 1, NONE}, {SYS_renameat, WRITE, STAY, 2, 3, NONE},
    {SYS_renameat2, WRITE, STAY, 0, 1, NONE}, {SYS_renameat2, WRITE, STAY, 2, 3, NONE},
    {SYS_truncate, WRITE, FOLLOW, NONE, 0, NONE},
    {SYS_fchmodat, WRITE, FOLLOW, 0, 1, NONE},
    {SYS_utimensat, WRITE, BY_FLAG, 0, 1, 3},
    {SYS_fchownat, CHOWN, BY_FLAG, 0, 1, 4},
    {SYS_fchown, CHOWN, FOLLOW, NONE, NONE, NONE},
    {SYS_uname, UNAME, FOLLOW, NONE, NONE, NONE},
    /* These have one number on every machine, which old headers lack. */
    {439 /* faccessat2 */, LOOK, BY_FLAG, 0, 1, 3},
    {452 /* fchmodat2 */, WRITE, BY_FLAG, 0, 1, 3},
    {437 /* openat2 */, UNSUPPORTED, FOLLOW, NONE, NONE, NONE},
    {425 /* io_uring_setup */, UNSUPPORTED, FOLLOW, NONE, NONE, NONE},
#ifdef SYS_newfstatat
    {SYS_newfstatat, LOOK, BY_FLAG, 0, 1, 3},
#endif
#ifdef SYS_open
    {SYS_open, OPEN, FOLLOW, NONE, 0, 1},
    {SYS_creat, WRITE, FOLLOW, NONE, 0, NONE},
    {SYS_stat, LOOK, FOLLOW, NONE, 0, NONE},
    {SYS_lstat, LOOK, STAY, NONE, 0, NONE},
    {SYS_access, LOOK, FOLLOW, NONE, 0, NONE},
    {SYS_readlink, LOOK, STAY, NONE, 0, NONE},
    {SYS_getdents, LIST, FOLLOW, 0, NONE, NONE},
    {SYS_mkdir, MAKE_FOLDER, STAY, NONE, 0, NONE},
    {SYS_rmdir, WRITE, STAY, NONE, 0, NONE},
    {SYS_unlink, WRITE, STAY, NONE, 0, NONE},
    {SYS_symlink, WRITE, STAY, NONE, 1, NONE},
    {SYS_link, READ, STAY, NONE, 0, NONE}, {SYS_link, WRITE, STAY, NONE, 1, NONE},
    {SYS_rename, WRITE, STAY, NONE, 0, NONE}, {SYS_rename, WRITE, STAY, NONE, 1, NONE},
    {SYS_chmod, WRITE, FOLLOW, NONE, 0, NONE},
    {SYS_utimes, WRITE, FOLLOW, NONE, 0, NONE},
    {SYS_chown, CHOWN, FOLLOW, NONE, 0, NONE},
    {SYS_lchown, CHOWN, STAY, NONE, 0, NONE},
#endif
#ifdef SYS_stat64
    {SYS_stat64, LOOK, FOLLOW, NONE, 0, NONE},
    {SYS_lstat64, LOOK, STAY, NONE, 0, NONE},
    {SYS_fstatat64, LOOK, BY_FLAG, 0, 1, 3},
    {SYS_truncate64, WRITE, FOLLOW, NONE, 0, NONE},
    {SYS_chown32, CHOWN, FOLLOW, NONE, 0, NONE},
    {SYS_lchown32, CHOWN, STAY, NONE, 0, NONE},
    {SYS_fchown32, CHOWN, FOLLOW, NONE, NONE, NONE},
#endif
};

/* answer: skip the call at which a process has stopped, and give it this result. */
#if defined __x86_64__
#define OWN_ARCHITECTURE AUDIT_ARCH_X86_64
static void answer(pid_t process, long result) {
    ptrace(PTRACE_POKEUSER, process, offsetof(struct user_regs_struct, orig_rax), -1L);
    ptrace(PTRACE_POKEUSER, process, offsetof(struct user_regs_struct, rax), result);
}
#elif defined __aarch64__
#define OWN_ARCHITECTURE AUDIT_ARCH_AARCH64
static void answer(pid_t process, long result) {
    int no_call = -1;
    ptrace(PTRACE_SETREGSET, process, NT_ARM_SYSTEM_CALL, &(struct iovec){&no_call, sizeof no_call});
    ptrace(PTRACE_SETREGSET, process, NT_PRSTATUS, &(struct iovec){&result, sizeof result});
}
#elif defined __arm__
#define OWN_ARCHITECTURE AUDIT_ARCH_ARM
static void answer(pid_t process, long result) {
    ptrace(PTRACE_SET_SYSCALL, process, 0, -1L);
    ptrace(PTRACE_POKEUSER, process, 0, result);
}
#else
#error A builder must be an x86-64 or an Arm machine
#endif

static void *rules, *logged; /* trees of texts. A rule's letter comes just before its path */
static FILE *log_file;
static const char *machine;
static char *sources[MOST_PROCESSES]; /* for each of GCC's compilers that is running, the first logged file that it has read */
/* For each other process that is running, the logged files that its threads have used. The latest comes first. */
static struct used { struct used *earlier; enum use use; char program[17], path[]; } *used[MOST_PROCESSES];

static void fail(const char *what) {
    fprintf(stderr, "error: cannot supervise the build: %s: %s\n", what, strerror(errno));
    exit(125);
}

static int by_text(const void *one, const void *other) {
    return strcmp(one, other);
}

static void read_rules(const char *name) {
    FILE *file = fopen(name, "re");
    if (!file) fail(name);
    size_t size = 0;
    for (char *rule = NULL; getdelim(&rule, &size, '\0', file) > 0; rule = NULL) tsearch(rule + 1, &rules, by_text);
    fclose(file);
}

static enum rule rule_for(const char *path) {
    char start[LONGEST];
    strcpy(start, path);
    for (int is_whole = 1;; is_whole = 0) {
        char **found = tfind(start, &rules, by_text);
        if (found) return (*found)[-1] == ON_THE_WAY && !is_whole ? HIDDEN : (*found)[-1];
        char *slash = strrchr(start, '/');
        if (!slash) return HIDDEN;
        *slash = '\0';
    }
}

static int read_link(const char *link, char *target) {
    ssize_t length = readlink(link, target, PATH_MAX - 1);
    if (length > 0) target[length] = '\0';
    return length > 0;
}

/* Rewrite an absolute path without its links, as far as it exists. Return whether all of it does. */
static int resolve(char *path, int follows) {
    char start[LONGEST], target[PATH_MAX], link[40];
    size_t length = strlen(path);
    for (int links = 0; length < PATH_MAX;) {
        int is_whole = !path[length];
        snprintf(start, sizeof start, "%.*s", length ? (int)length : 1, path);
        int descriptor = open(start, O_PATH | O_CLOEXEC | (is_whole && !follows ? O_NOFOLLOW : 0));
        if (descriptor >= 0) {
            snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
            read_link(link, target);
            close(descriptor);
            snprintf(start, sizeof start, "%s%s", !is_whole && !strcmp(target, "/") ? "" : target, path + length);
            strcpy(path, start);
            return is_whole;
        }
        int folder_length = strrchr(start, '/') - start;
        if (links++ < MOST_LINKS && read_link(start, target)) { /* which leads nowhere, so far */
            snprintf(start, sizeof start, "%.*s%s%s", *target == '/' ? 0 : folder_length + 1, path, target, path + length);
            length = strlen(strcpy(path, start));
        } else {
            length = folder_length;
        }
    }
    return 0;
}

static void log_once(enum use use, int exists, const char *who, const char *path) {
    char *record;
    if (asprintf(&record, "%c%d%s\n%s", use, exists, who, path) < 0) fail("memory");
    if (*(char **)tsearch(record, &logged, by_text) == record) {
        fwrite(record, strlen(record) + 1, 1, log_file);
    } else {
        free(record);
    }
}

static pid_t process_of(pid_t thread) {
    char name[40], line[100];
    snprintf(name, sizeof name, "/proc/%d/status", thread);
    FILE *status = fopen(name, "re");
    if (!status) return thread;
    while (fgets(line, sizeof line, status) && sscanf(line, "Tgid: %d", &thread) != 1) continue;
    fclose(status);
    return thread;
}

static void remember(pid_t process, enum use use, const char *program, const char *path) {
    struct used *file = malloc(sizeof *file + strlen(path) + 1);
    if (!file) fail("memory");
    *file = (struct used){used[process], use};
    strcpy(file->program, program);
    strcpy(file->path, path);
    used[process] = file;
}

static void remember_use(pid_t thread, enum use use, const char *program, const char *path) {
    char link[40], output[PATH_MAX];
    pid_t process = process_of(thread);
    remember(process, use, program, path);
    snprintf(link, sizeof link, "/proc/%d/fd/1", thread);
    if (use == READ && read_link(link, output) && rule_for(output) == LOGGED) remember(process, PRINT, program, output);
}

static struct used *last_in_place(struct used *file, enum use use) {
    while (file && (file->use != use || access(file->path, F_OK))) file = file->earlier;
    return file;
}

/* Log each file that a process has read, with the last one that it has written, or else printed into, if any. */
static void note_end(pid_t process) {
    struct used *output = last_in_place(used[process], WRITE);
    if (!output) output = last_in_place(used[process], PRINT);
    char who[LONGEST + 20];
    for (struct used *file = used[process]; file; file = file->earlier) {
        snprintf(who, sizeof who, "%s\n%s", file->program, output ? output->path : "");
        if (file->use == READ) log_once(MAKE, 1, who, file->path);
    }
    for (struct used *file; (file = used[process]); free(file)) used[process] = file->earlier;
    free(sources[process]);
    sources[process] = NULL;
}

static void note(pid_t process, enum use use, int exists, const char *path) {
    char name[40], program[17] = "";
    snprintf(name, sizeof name, "/proc/%d/comm", process);
    int descriptor = open(name, O_RDONLY | O_CLOEXEC);
    if (read(descriptor, program, sizeof program - 1) > 0) program[strcspn(program, "\n")] = '\0';
    close(descriptor);
    log_once(use, exists, program, path);
    int has_read = use == READ && exists;
    if (strcmp(program, "cc1") && strcmp(program, "cc1plus")) {
        if (has_read || use == WRITE) remember_use(process, use, program, path);
    } else if (has_read) {
        if (!sources[process] && !(sources[process] = strdup(path))) fail("memory");
        log_once(COMPILE, exists, sources[process], path);
    }
}

/* Fails for an empty path, by which a call means a file that is open already. */
static int read_path(pid_t process, unsigned long address, char *path) {
    size_t in_page = PATH_MAX - address % PATH_MAX; /* the page after it may not be mapped */
    struct iovec parts[] = {{(void *)address, in_page}, {(void *)(address + in_page), PATH_MAX - in_page}};
    ssize_t length = process_vm_readv(process, &(struct iovec){path, PATH_MAX}, 1, parts, COUNT(parts), 0);
    return length > 0 && *path && memchr(path, '\0', length);
}

/* Fails if the call names nothing. */
static int absolute_path(pid_t process, const struct call *call, const uint64_t *arguments, char *path) {
    char given[PATH_MAX] = ".", folder[PATH_MAX], link[60];
    if (call->path != NONE && !read_path(process, arguments[call->path], given)) return 0;
    if (*given == '/') return strcpy(path, given) != NULL;
    int descriptor = call->folder == NONE ? AT_FDCWD : (int)arguments[call->folder];
    snprintf(link, sizeof link, descriptor == AT_FDCWD ? "/proc/%d/cwd" : "/proc/%d/fd/%d", process, descriptor);
    return read_link(link, folder) && *folder == '/' && snprintf(path, LONGEST, "%s/%s", folder, given);
}

static long give_uname(pid_t process, unsigned long address) {
    struct utsname system;
    uname(&system);
    snprintf(system.machine, sizeof system.machine, "%s", machine);
    struct iovec ours = {&system, sizeof system}, theirs = {(void *)address, sizeof system};
    return process_vm_writev(process, &ours, 1, &theirs, 1, 0) < 0 ? -EFAULT : 0;
}

static long judge_path(pid_t process, char *path, enum use use, int follows) {
    int writes = use == WRITE || use == MAKE_FOLDER;
    /* A static library ends up in what is shipped, so the bill of materials must have its package. */
    const char *ending = strrchr(path, '.');
    if (use == READ && ending && !strcmp(ending, ".a") && !access(path, R_OK)) note(process, use, 1, path);
    /* Most calls are for the builder's own tools, wherever their links lead. */
    enum rule rule = strstr(path, "/..") ? HIDDEN : rule_for(path);
    if (rule == SYSTEM || (rule == READ_ONLY && !writes)) return GO_ON;

    int exists = resolve(path, follows);
    rule = rule_for(path);
    if (rule == HIDDEN || rule == LOGGED) note(process, writes ? WRITE : use, exists && rule == LOGGED, path);
    if (rule == HIDDEN) return writes ? -EROFS : -ENOENT;
    if (writes && (rule == READ_ONLY || rule == ON_THE_WAY)) return use == MAKE_FOLDER && exists ? -EEXIST : -EROFS;
    return GO_ON;
}

static long judge(pid_t process, const struct call *call, const uint64_t *arguments) {
    char path[LONGEST];
    if (call->use == UNSUPPORTED) return -ENOSYS;
    if (call->use == UNAME) return *machine ? give_uname(process, arguments[0]) : GO_ON;
    if (call->use == CHOWN && *machine) return 0; /* the namespace has one user, and a release has no owners */
    if ((call->folder == NONE && call->path == NONE) || !absolute_path(process, call, arguments, path)) return GO_ON;

    int flags = call->flags == NONE ? 0 : arguments[call->flags];
    enum use use = call->use == CHOWN ? WRITE : call->use;
    int follows = call->links == FOLLOW || (call->links == BY_FLAG && !(flags & AT_SYMLINK_NOFOLLOW));
    if (use == OPEN) {
        use = flags & (O_ACCMODE | O_CREAT | O_TRUNC) ? WRITE : flags & (O_PATH | O_DIRECTORY) ? LOOK : READ;
        follows = !(flags & O_NOFOLLOW);
    }
    return judge_path(process, path, use, follows);
}

/* Nothing can be added to /proc. So while a call lasts, one letter of its path is changed in the process's memory. */
static struct { pid_t process; unsigned long address; } diverted[MOST_DIVERTED];

static void set_letter(pid_t process, unsigned long address, char letter) {
    long word = ptrace(PTRACE_PEEKDATA, process, address, 0);
    ((char *)&word)[1] = letter;
    ptrace(PTRACE_POKEDATA, process, address, word);
}

static int divert(pid_t process, const struct call *call, const uint64_t *arguments) {
    char given[PATH_MAX];
    if (!*machine || call->path == NONE || !read_path(process, arguments[call->path], given)) return 0;
    if (strcmp(given, "/proc/cpuinfo") && strncmp(given, DEVICE_TREE, strlen(DEVICE_TREE))) return 0;
    for (size_t i = 0; i < COUNT(diverted); i++) {
        if (diverted[i].process) continue;
        diverted[i].process = process;
        diverted[i].address = arguments[call->path];
        set_letter(process, diverted[i].address, 'P');
        return 1;
    }
    errno = EAGAIN;
    fail("too many processes ask for the model");
    return 0;
}

static void end_diversion(pid_t process) {
    for (size_t i = 0; i < COUNT(diverted); i++) {
        if (diverted[i].process != process) continue;
        set_letter(process, diverted[i].address, 'p');
        diverted[i].process = 0;
    }
}

/* Return whether the process is to stop again as the call ends. */
static int handle_call(pid_t process) {
    struct __ptrace_syscall_info stop;
    if (ptrace(PTRACE_GET_SYSCALL_INFO, process, sizeof stop, &stop) < 0) {
        if (errno == ESRCH) return 0; /* it has been killed */
        fail("Linux 5.3 or later is needed");
    }
    if (stop.arch != OWN_ARCHITECTURE) {
        errno = ENOEXEC;
        fail("it runs a 32-bit program of the builder. Use a 64-bit one");
    }
    long result = GO_ON;
    const struct call *judged = NULL;
    for (const struct call *call = calls; call < calls + COUNT(calls) && result == GO_ON; call++)
        if (call->number == (long)stop.seccomp.nr) result = judge(process, judged = call, stop.seccomp.args);
    if (result != GO_ON) answer(process, result);
    return result == GO_ON && judged && divert(process, judged, stop.seccomp.args);
}

static void install_filter(void) {
    struct sock_filter code[COUNT(calls) + 5] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, OWN_ARCHITECTURE, 0, COUNT(calls) + 2),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        [COUNT(calls) + 3] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        [COUNT(calls) + 4] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE),
    };
    for (size_t i = 0; i < COUNT(calls); i++)
        code[3 + i] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls[i].number, COUNT(calls) - i, 0);
    struct sock_fprog filter = {COUNT(code), code};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) fail("seccomp");
}

static pid_t start(char **command) {
    int traced[2];
    char byte;
    if (pipe2(traced, O_CLOEXEC)) fail("pipe");
    pid_t child = fork();
    if (child < 0) fail("fork");
    if (!child) {
        close(traced[1]);
        if (read(traced[0], &byte, 1) != 1) _exit(125);
        install_filter();
        execvp(command[0], command);
        fail(command[0]);
    }
    long children = PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE;
    if (ptrace(PTRACE_SEIZE, child, 0, children | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL))
        fail("ptrace");
    if (write(traced[1], "", 1) != 1) fail("pipe");
    return child;
}

/* Whatever the command leaves running ends with it. */
int main(int count, char **words) {
    if (count < 5) return fputs("usage: supervise RULES LOG MACHINE COMMAND...\n", stderr), 125;
    read_rules(words[1]);
    if (!(log_file = fopen(words[2], "ae"))) fail(words[2]);
    machine = words[3];
    pid_t command = start(words + 4);
    for (;;) {
        int status;
        pid_t process = waitpid(-1, &status, __WALL);
        if (process < 0) fail("waitpid");
        if (WIFSTOPPED(status) && WSTOPSIG(status) == CALL_ENDED) {
            end_diversion(process);
            ptrace(PTRACE_CONT, process, 0, 0L);
        } else if (WIFSTOPPED(status)) {
            int event = status >> 16;
            int is_diverted = event == PTRACE_EVENT_SECCOMP && handle_call(process);
            ptrace(is_diverted ? PTRACE_SYSCALL : PTRACE_CONT, process, 0, (long)(event ? 0 : WSTOPSIG(status)));
        } else {
            note_end(process);
            if (process != command) continue;
            if (ferror(log_file) || fclose(log_file)) fail(words[2]);
            return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        }
    }
}
