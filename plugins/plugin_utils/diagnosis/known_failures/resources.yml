---
# What a machine lacks. The keys are those of Rule in diagnosis.py; a pattern may repeat only a bounded number of times.
- kind: disk_full
  cause: The disk is full
  remedy: >-
    Free some space on the machine that printed this (`df -h` and `df -i` show where). On a builder,
    crossfleet_cache_dir can name a larger disk.
  explains: [bad_download, connection_lost]
  signs:
    - No space left on device
    - (?:Disk q|Q)uota exceeded
    - ENOSPC\b
    - You don't have enough free space in
    - Wrote only \d{1,20} of \d{1,20} bytes
    - write error \(disk full\?\)
    - database or disk is full

- kind: out_of_memory
  cause: The machine ran out of memory
  remedy: Run fewer jobs at once, stop other programs, or add memory or swap.
  signs:
    - Killed signal terminated program
    - 'internal compiler error: Killed'
    - terminated with signal 9 \[Killed\]
    - 'unable to execute command: Killed'
    - memory exhausted
    - Cannot allocate memory(?! in static TLS)
    - '[Oo]ut of memory(?: allocating|: Kill|\b[.!]?$| \()'
    - std::bad_alloc
    - invoked oom-killer|oom-kill:|OOMKilled
    - java\.lang\.OutOfMemoryError
    - ^MemoryError\b
    - '(?:make(?:\[\d{1,3}\])?|scons): \*\*\* \[.{1,300}\] (?:Killed|Error 137|Error -9)$'
    - 'Killed {2,30}\S{0,200}(?:g\+\+|gcc|c\+\+|cc1plus|cc1|ld)\s'
  hints:
    - ^Killed$

- kind: read_only_filesystem
  cause: The file system is read-only
  remedy: Remount it for writing. A card that turns read-only by itself is failing; `dmesg` shows its errors.
  signs:
    - Read-only file system
  unless:
    - It writes where a build cannot

- kind: wrong_clock
  cause: The machine's clock is wrong
  remedy: Set it, with `sudo timedatectl set-ntp true` or `sudo date -s`. Most boards have no clock battery.
  signs:
    - Release file for .{1,300} is not valid yet
    - certificate is not (?:yet valid|valid yet|activated yet)|certificate .{1,200} is not yet activated
    - certificate chain uses not yet valid certificate
    - 'Certificate invalid: not yet valid'
    - still dirty after \d{1,5} tries, perhaps system time is not set
    - newly created file is older than distributed files
    - Clock skew detected\. File .{1,300} has a time stamp
  hints:
    - time ?stamp .{1,60} is [\d.]{1,30} s in the future
    - has modification time [\d.e+]{1,30} s in the future
    - Clock skew detected
    - was created \d{1,12} (?:second|day)s? in the future

- kind: missing_locale
  cause: The locale that LANG or LC_ALL names is not installed
  remedy: Set LC_ALL=C, or generate the locale with `sudo dpkg-reconfigure locales`. SSH passes your own LANG on.
  signs:
    - _S_create_c_locale name not valid
    - _byname failed to construct for
    - unsupported locale setting
    - could not initialize the preferred locale
  hints:
    - 'setlocale: LC_\w{1,20}: cannot change locale'
    - Setting locale failed
    - Cannot set LC_\w{1,20} to default locale
    - can't set the locale

- kind: bad_download
  cause: The file is not the archive that it should be. It may be an error page, or cut short
  remedy: Look at it with `file`, delete it, and check its address and any proxy before fetching it again.
  signs:
    - not in gzip format|Not a gzipped file|not a gzip file
    - This does not look like a tar archive
    - '(?:xz|xzcat|unxz|lzma): .{1,300}: (?:File format not recognized|Unexpected end of input|Compressed data is corrupt)'
    - is not a bzip2 file|[Cc]ompressed file ends unexpectedly|Data integrity error when decompressing
    - '(?:gzip|zcat): .{1,300}: (?:unexpected end of file|invalid compressed data|invalid magic)'
    - 'zstd: .{1,300}(?:unsupported format|premature end)'
    - Unexpected EOF in archive|Unrecognized archive format|Truncated input file|invalid tar magic
    - 'Missing type keyword in mtree specification|[Tt]runcated (?:gzip|bzip2) input|Lzma library error: '
    - End-of-central-directory signature not found|File is not a zip file
    - tarfile\.ReadError|file could not be opened successfully|ended before the end-of-stream marker
    - is not a Debian format archive
    - computed checksums? did NOT match|Hash Sum mismatch|HASH mismatch|does not match expected value
    - The checksum for .{1,300} did not match|Checksum was \w{32,128} but wanted
