---
bootstrap_key: "{{ crossfleet_bootstrap_key | default('') }}"
bootstrap_fingerprint: "{{ crossfleet_bootstrap_fingerprint | default('') }}"
bootstrap_compiler: "{{ crossfleet_bootstrap_compiler | default(false) }}"
