/* When a program dies of a fault, prints its stack by build IDs and offsets, which the controller turns into lines.
 *
 * A program that sets its own handler replaces this one. Either way it ends as it would have.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#define MOST_FRAMES 32
#define MOST_ID_BYTES 32
#define ALIGNED(size) (((size) + 3) & ~3u)

struct stack { uintptr_t fault; int count; };

static void spell_build_id(const char *notes, size_t size, char *text) {
    for (const char *end = notes + size; notes < end;) {
        const ElfW(Nhdr) *note = (const void *)notes;
        const unsigned char *id = (const unsigned char *)(note + 1) + ALIGNED(note->n_namesz);
        for (size_t i = 0; note->n_type == NT_GNU_BUILD_ID && i < note->n_descsz && i < MOST_ID_BYTES; i++)
            sprintf(text + 2 * i, "%02x", id[i]);
        notes = (const char *)id + ALIGNED(note->n_descsz);
    }
}

static int print_if_inside(struct dl_phdr_info *object, size_t size, void *address) {
    char id[2 * MOST_ID_BYTES + 1] = "0", line[256];
    uintptr_t offset = (uintptr_t)address - object->dlpi_addr;
    int is_inside = 0;
    (void)size;
    for (const ElfW(Phdr) *each = object->dlpi_phdr; each < object->dlpi_phdr + object->dlpi_phnum; each++) {
        is_inside |= each->p_type == PT_LOAD && offset - each->p_vaddr < each->p_memsz;
        if (each->p_type == PT_NOTE) spell_build_id((const char *)object->dlpi_addr + each->p_vaddr, each->p_memsz, id);
    }
    if (!is_inside) return 0;
    extern char *program_invocation_short_name;
    const char *name = strrchr(object->dlpi_name, '/');
    name = name ? name + 1 : program_invocation_short_name;
    int length = snprintf(line, sizeof line, "crossfleet-frame %s 0x%lx %.100s\n", id, (unsigned long)offset, name);
    return write(STDERR_FILENO, line, length) != 0;
}

/* The frames of this handler come first, and are left out. A return address lies just after its call. */
static _Unwind_Reason_Code print_frame(struct _Unwind_Context *context, void *data) {
    struct stack *stack = data;
    uintptr_t address = _Unwind_GetIP(context);
    if (stack->count) dl_iterate_phdr(print_if_inside, (void *)(address - 1));
    if (stack->count || address == stack->fault) stack->count++;
    return stack->count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* On 32-bit Arm the C library's abort cannot be unwound. So the stack is noted on the way in, for the handler. */
static __thread uintptr_t before_abort[MOST_FRAMES] __attribute__((tls_model("initial-exec")));

#ifdef __arm__
static _Unwind_Reason_Code note_frame(struct _Unwind_Context *context, void *data) {
    int *count = data; /* -1 for our own frame */
    if (*count >= 0) before_abort[*count] = _Unwind_GetIP(context);
    return ++*count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

#define NOTE_STACK_IN(name) \
    void own_##name(long a, long b, long c, long d) __asm__(#name); \
    void own_##name(long a, long b, long c, long d) { \
        int count = -1; \
        if (!before_abort[0]) _Unwind_Backtrace(note_frame, &count); \
        ((__typeof__(&own_##name))dlsym(RTLD_NEXT, #name))(a, b, c, d); \
    }
NOTE_STACK_IN(abort) NOTE_STACK_IN(__assert_fail) NOTE_STACK_IN(__stack_chk_fail)
NOTE_STACK_IN(_ZSt9terminatev) /* std::terminate, as after an exception that nothing catches */
#endif

static void report(int number, siginfo_t *details, void *context) {
    mcontext_t *registers = &((ucontext_t *)context)->uc_mcontext;
#ifdef __aarch64__
    struct stack stack = {.fault = registers->pc};
    uintptr_t caller = registers->regs[30];
#else
    struct stack stack = {.fault = registers->arm_pc};
    uintptr_t caller = registers->arm_lr & ~1u;
#endif
    char line[40];
    (void)details;
    if (write(STDERR_FILENO, line, snprintf(line, sizeof line, "\ncrossfleet-crash %d\n", number)) <= 0) {
        /* There is nowhere to print. */
    } else if (number == SIGABRT && before_abort[0]) {
        for (int i = 0; i < MOST_FRAMES && before_abort[i]; i++) dl_iterate_phdr(print_if_inside, (void *)(before_abort[i] - 1));
    } else {
        /* After a call through a bad pointer there is nothing to unwind. */
        if (dl_iterate_phdr(print_if_inside, (void *)stack.fault)) _Unwind_Backtrace(print_frame, &stack);
        if (stack.count < 2) dl_iterate_phdr(print_if_inside, (void *)(caller - 1));
    }
    raise(number);
}

__attribute__((constructor)) static void watch_for_faults(void) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    static char room[1 << 16]; /* for when the stack itself has overflowed */
    stack_t spare = {.ss_sp = room, .ss_size = sizeof room};
    struct sigaction ours = {.sa_sigaction = report, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND}, before;
    sigaltstack(&spare, NULL);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        if (!sigaction(faults[i], NULL, &before) && before.sa_handler == SIG_DFL) sigaction(faults[i], &ours, NULL);
}

/* Under the playbook dev its output is a pipe, for which the C library would save up lines. */
__attribute__((constructor)) static void print_each_line(void) {
    if (getenv("CROSSFLEET_DEV")) setvbuf(stdout, NULL, _IOLBF, 0);
}
