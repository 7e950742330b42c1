---
- name: Write the archive, the manifest and the bill of materials
  crossfleet.arm._distribution:
    plan: "{{ distribution_plan }}"
    texts: "{{ (__distribution_texts + (__distribution_runtime_texts if __distribution_carries else [])) | items2dict }}"
    cache_dir: "{{ distribution_cache_dir }}"
    output_dir: "{{ distribution_output_dir }}"
