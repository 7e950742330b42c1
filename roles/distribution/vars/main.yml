---
__distribution_stack: "{{ distribution_plan.stack }}"
__distribution_compile: "{{ distribution_plan.stack.compile }}"
__distribution_loader: "{{ distribution_plan.target.loader }}"
__distribution_carries: "{{ 'runtime' in distribution_plan.stack.libraries }}"
__distribution_texts:
  - key: env.sh
    value: "{{ lookup('ansible.builtin.template', 'env.sh.j2') }}"
  - key: bin/crossfleet-run
    value: "{{ lookup('ansible.builtin.template', 'run.sh.j2') }}"
  - key: bin/crossfleet-c++
    value: "{{ lookup('ansible.builtin.template', 'compile.sh.j2') }}"
  - key: pkgconfig/{{ __distribution_compile.package }}.pc
    value: "{{ lookup('ansible.builtin.template', 'package.pc.j2', template_vars={'carried': false}) }}"
__distribution_runtime_texts:
  - key: runtime/pkgconfig/{{ __distribution_compile.package }}.pc
    value: "{{ lookup('ansible.builtin.template', 'package.pc.j2', template_vars={'carried': true}) }}"
