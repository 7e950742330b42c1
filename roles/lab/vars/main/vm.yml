---
# A VM's packages are only unpacked, so the users, links and settings that their scripts would make are written here.
__lab_vm:
  root:
    suite: "{{ lab_suite }}"
    architecture: "{{ __lab_hardware.architecture }}"
    packages: "{{ __lab_board_packages + __lab_vm_board_packages + lab_packages }}"
    links: "{{ __lab_board_links | combine(__lab_vm_links, __lab_vm_masks) }}"
  kernel:
    suite: "{{ __lab_vm_kind.kernel_suite | default(lab_suite) }}"
    architecture: "{{ __lab_hardware.architecture }}"
    packages: "{{ __lab_vm_kind.kernel_packages }}"
    links: {}
  qemu: "{{ __lab_vm_kind.qemu + ['-cpu', __lab_hardware.qemu_cpu] }}"
  memory_mb: "{{ __lab_vm_kind.memory_mb }}"
  files: "{{ __lab_vm_files | combine(__lab_vm_linger) }}"

__lab_vm_kind: "{{ __lab_vm_kinds[__lab_hardware.architecture] }}"
__lab_vm_kinds:
  armhf:
    qemu: [qemu-system-arm, -machine, "virt,highmem=off"]
    memory_mb: 1024
    kernel_packages: [busybox-static, linux-image-armmp]
  # A Pi 5 has 16K pages. Debian has such a kernel from Debian 13 on, and it runs an older system too.
  arm64:
    qemu: [qemu-system-aarch64, -machine, virt]
    memory_mb: 4096
    kernel_packages: [busybox-static, linux-image-arm64-16k]
    kernel_suite: trixie
  armel:
    qemu: []
    memory_mb: 0
    kernel_packages: []

# A boot leaves out what no service needs. There is no login on the console, and udev only if it is asked for.
__lab_vm_masks: "{{ dict(__lab_vm_left_out | map('regex_replace', '^', 'etc/systemd/') | product(['/dev/null'])) }}"
__lab_vm_left_out:
  - system/dev-hugepages.mount
  - system/dev-mqueue.mount
  - system/getty.target
  - system/modprobe@.service
  - system/proc-sys-fs-binfmt_misc.automount
  - system/sys-kernel-debug.mount
  - system/sys-kernel-tracing.mount
  - system/systemd-ask-password-console.path
  - system/systemd-ask-password-wall.path
  - system/systemd-firstboot.service
  - system/systemd-modules-load.service
  - system/systemd-random-seed.service
  - system/systemd-remount-fs.service
  - system/systemd-sysctl.service
  - system/systemd-sysusers.service
  - system/systemd-tmpfiles-setup-dev.service
  - system/systemd-update-utmp.service
  - system/systemd-update-utmp-runlevel.service
  - system/timers.target
  - system-generators/systemd-bless-boot-generator
  - system-generators/systemd-cryptsetup-generator
  - system-generators/systemd-debug-generator
  - system-generators/systemd-fstab-generator
  - system-generators/systemd-getty-generator
  - system-generators/systemd-gpt-auto-generator
  - system-generators/systemd-hibernate-resume-generator
  - system-generators/systemd-integritysetup-generator
  - system-generators/systemd-rc-local-generator
  - system-generators/systemd-run-generator
  - system-generators/systemd-system-update-generator
  - system-generators/systemd-sysv-generator
  - system-generators/systemd-veritysetup-generator

__lab_vm_links:
  etc/localtime: /usr/share/zoneinfo/Europe/London
  etc/locale.conf: default/locale
  etc/systemd/system/default.target: /lib/systemd/system/multi-user.target
  etc/systemd/system/multi-user.target.wants/lab-network.service: ../lab-network.service
  etc/systemd/system/multi-user.target.wants/ssh.service: /lib/systemd/system/ssh.service

__lab_vm_linger: "{{ {'var/lib/systemd/linger/' ~ __lab_user: ''} }}"

# As on Raspberry Pi OS, the login has sudo with no password, the locale is British, and the journal is in memory.
__lab_vm_files:
  etc/systemd/journald.conf.d/volatile.conf: "[Journal]\nStorage=volatile\n"
  etc/default/locale: "LANG=en_GB.UTF-8\n"
  etc/machine-id: "{{ inventory_hostname | hash('md5') }}\n"
  etc/sudoers: |
    Defaults secure_path=/usr/sbin:/usr/bin:/sbin:/bin
    {{ __lab_user }} ALL=(ALL) NOPASSWD: ALL
    #includedir /etc/sudoers.d
  etc/passwd: |
    root:*:0:0::/root:/bin/bash
    sshd:*:100:65534::/run/sshd:/usr/sbin/nologin
    messagebus:*:101:101::/nonexistent:/usr/sbin/nologin
    nobody:*:65534:65534::/nonexistent:/usr/sbin/nologin
    {{ __lab_user }}:*:1000:1000::/home/{{ __lab_user }}:/bin/bash
  etc/group: |
    root:x:0:
    adm:x:4:{{ __lab_user }}
    tty:x:5:
    dialout:x:20:
    utmp:x:43:
    video:x:44:{{ __lab_user }}
    messagebus:x:101:
    systemd-journal:x:102:
    nogroup:x:65534:
    {{ __lab_user }}:x:1000:
  etc/pam.d/common-account: "account required pam_permit.so\n"
  etc/pam.d/common-auth: "auth sufficient pam_rootok.so\nauth optional pam_permit.so\nauth required pam_unix.so\n"
  etc/pam.d/common-password: "password required pam_deny.so\n"
  etc/pam.d/common-session: "session required pam_permit.so\nsession optional pam_systemd.so\n"
  etc/pam.d/common-session-noninteractive: "session required pam_permit.so\n"
  etc/pam.d/sshd: |
    @include common-auth
    @include common-account
    @include common-session
    session required pam_env.so envfile=/etc/default/locale
  # The addresses are those of QEMU's own network.
  etc/systemd/system/lab-network.service: |
    [Unit]
    Before=network-online.target

    [Service]
    Type=oneshot
    RemainAfterExit=yes
    ExecStart=ip link set eth0 up
    ExecStart=ip address add 10.0.2.15/24 dev eth0
    ExecStart=ip route add default via 10.0.2.2
