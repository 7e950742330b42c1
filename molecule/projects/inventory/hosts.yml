---
all:
  vars:
    projects: "{{ lookup('ansible.builtin.env', 'MOLECULE_SCENARIO_DIRECTORY') }}/projects"
    crossfleet_apps:
      own_flags:
        path: "{{ projects }}/own_flags"
        packages: [zlib1g-dev]
        suite: bullseye
        checks: {run: own_flags, expect: "Arm, off_t 8, zlib 1.2.11 and 1.2.11"}
      configured:
        path: "{{ projects }}/configured"
        options: {enable-loud: true, prefix: /opt/configured}
        checks: {run: configured, expect: "armv7l, 32 bits, 7 squared is 49, LOUD, installed, installed"}
      layered:
        path: "{{ projects }}/layered"
        checks:
          - {run: layered, expect: "42 from layered"}
          - meson
      tested:
        path: "{{ projects }}/tested"
        checks:
          - {run: tested, expect: "beside me, in /etc"}
          - {run: alone, expect: static}
          - ctest
      installed_packages:
        path: "{{ projects }}/installed_packages"
        packages: [libbsd-dev, libblas-dev, libmagic-dev, libpcre2-dev]
        checks: {run: installed_packages, expect: "abc, 11, image/gif, PCRE2 10"}

emulated:
  hosts:
    pi3:
    pi4:
