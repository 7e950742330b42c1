---
# What a user's project lacks, or takes for granted.
- kind: needs_emulator
  cause: The project's build runs a program for the board, and the builder has no emulator
  remedy: Install qemu-user on the builder, and leave the app's imitate_board on.
  signs:
    - (?:try_run|TRY_RUN)\(\) invoked in cross-compiling mode
    - 'error: cannot (?:run test program|check for .{1,100}) (?:while|when) cross.compiling'
    - Can ?not run test applications in this cross environment|An exe_wrapper is needed

- kind: missing_header
  cause: A header cannot be found
  remedy: Add its package to the app's packages. If it is the project's own, see that exclude does not name it.
  lacks: header
  signs:
    - 'fatal error: (?P<what>[\w./+-]{1,200}): No such file or directory'
    - "fatal error: '(?P<what>[\\w./+-]{1,200})' file not found"
    - 'configure: error: .{0,100}?(?P<what>[\w/+-]{1,100}\.h)\b'
    - ERROR.{1,30} header '(?P<what>[\w./+-]{1,200})' not (?:found|usable)

- kind: missing_package
  cause: The build looks for a library that the app does not have
  remedy: Add its package to the app's packages.
  lacks: package
  signs:
    - ^\s{0,8}Could not find a package configuration file provided by\s{1,9}"(?P<what>[\w.+-]{1,80})"
    - ^\s{0,8}Could NOT find (?P<what>[\w.+-]{1,80})[ :]
    - (?:No package|Package) '(?P<what>[\w.+-]{1,80})'(?:, required by '.{1,80}',)? (?:not )?found
    - Package (?P<what>[\w.+-]{1,80}) was not found in the pkg-config search path
    - 'ERROR: (?:Dependency|C\S{0,2} shared or static library) .(?P<what>[\w.+-]{1,80}). not found'

- kind: missing_program
  cause: A program cannot be found
  remedy: If a build runs it, add its package to the app's packages. If a board does, install it there.
  lacks: program
  signs:
    - '(?:sh|configure): (?:line )?\d{1,6}: (?P<what>[\w./+-]{1,200}): (?:command )?not found$'
    - 'make(?:\[\d{1,2}\])?: (?P<what>[\w./+-]{1,200}): (?:No such file or directory|[Cc]ommand not found)$'
    - "ERROR: Program '(?P<what>[\\w.+-]{1,80})' not found"

- kind: foreign_cpu_code
  cause: The project has code for x86 processors only
  remedy: Turn that code off in the app's options. It would not build on a board either.
  explains: [missing_header]
  signs:
    - 'fatal error: (?P<what>(?:[a-z]mmintrin|x86intrin|cpuid|sys/io)\.h): No such file'
    - impossible constraint in .asm.|unknown register name .%?[er][a-d]x. in .asm.

- kind: newer_build_tool
  cause: The project needs a newer CMake or Meson than the builder has
  remedy: Install a newer one on the builder, as with pipx, so that it comes first on the PATH.
  signs:
    - (?P<what>CMake [\d.]{1,12}) or higher is required
    - Meson version is [\d.]{1,12} but project requires

- kind: multiple_definition
  cause: Two files define one name, as old C code does that counts on the -fcommon of GCC 9 and before
  remedy: 'Declare it extern in the header, or add -fcommon by the app''s options, as in {CC: gcc -fcommon}.'
  signs:
    - \(\.bss[+.]\w{1,100}(?:\+\w{1,20})?\). multiple definition of .(?P<what>\w{1,100})'
    - '\.[ch]:\d{1,6}: multiple definition of .(?P<what>\w{1,100})'''

- kind: missing_python_module
  cause: Python cannot find a module
  remedy: Add its distribution to the project's requirements, or Debian's package of it to the app's packages.
  signs:
    - "ModuleNotFoundError: No module named '(?P<what>[\\w.]{1,200})'"

- kind: numpy_too_new
  cause: A module was compiled for numpy 1, and the app has numpy 2
  remedy: Add numpy<2 to the project's requirements.
  explains: [python_exception]
  signs:
    - A module that was compiled using NumPy 1\.x cannot be run in

- kind: python_exception
  cause: Python has raised an exception
  remedy: The traceback in the log shows where.
  unless:
    - ModuleNotFoundError
  signs:
    - '^  File ".{1,400}", line \d{1,7}.{0,200}\n(?:    .{0,400}\n){0,4}(?P<what>[A-Za-z_][\w.]{0,80}(?:: .{1,200})?)$'

- kind: lock_out_of_date
  cause: The build needs a crate or a module that the project's lock does not have
  remedy: Run `cargo generate-lockfile` or `go mod tidy`, and commit the lock. If git ignores it, name it in the app's inputs.
  signs:
    - because --locked was passed
    - no matching package named `(?P<what>[\w-]{1,80})` found
    - missing go\.sum entry|module lookup disabled by GOPROXY=off|updates to go\.mod needed
