---
- name: Install the user's key
  ansible.builtin.raw: >-
    sh -c {{ lookup('ansible.builtin.file', 'authorize.sh') | quote }} authorize
    {{ ansible_check_mode | ternary('look', 'change') }} {{ __bootstrap_user.key | quote }}
  become: false
  check_mode: false
  register: __bootstrap_authorized
  changed_when: "'crossfleet: key was missing' in __bootstrap_authorized.stdout"

- name: Log in with the key alone
  crossfleet.arm._bootstrap:
    step: check_login
  when: not (ansible_check_mode and __bootstrap_authorized is changed)

- name: Give the board a compiler
  when: bootstrap_compiler | bool
  block:
    - name: Look for g++ and pkg-config
      ansible.builtin.raw: sh -c 'command -v g++ && command -v pkg-config'
      become: false
      check_mode: false
      register: __bootstrap_tools
      changed_when: ansible_check_mode and __bootstrap_tools.rc != 0
      failed_when: __bootstrap_tools.rc not in [0, 1, 127]

    - name: Install g++ and pkg-config
      ansible.builtin.raw: sh -c {{ lookup('ansible.builtin.file', 'install_compiler.sh') | quote }}
      become: true
      changed_when: true
      when: __bootstrap_tools.rc != 0
