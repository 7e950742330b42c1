---
argument_specs:
  main:
    short_description: Make the reports from the saved results of one run or several (private)
    description: This role is private. Use the report playbook.
    options:
      report_output_dir:
        type: path
        description: The folder for archives, saved results and reports.
      report_merge_from:
        type: list
        elements: str
        description: >-
          For the report playbook: the output folders of other runs, such as slices, whose results join the report.
          Wildcards work.
      report_boards:
        type: list
        elements: str
        description: The boards to report on. If there are none, all that have results.
