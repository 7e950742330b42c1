---
# `make docs` builds the site into out/site. scripts/site_pages.py adds the pages that lie outside docs/.
site_name: crossfleet
site_dir: out/site
strict: true
use_directory_urls: false
hooks: [scripts/site_pages.py]
theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: blue grey}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: blue grey}
markdown_extensions:
  - tables
  - pymdownx.superfences
  - toc: {permalink: true}
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - Guides:
      - lab.md
      - real-boards.md
      - apps.md
      - python.md
      - rust.md
      - go.md
      - services.md
      - products.md
      - models.md
      - tensorflow.md
      - deploying.md
      - fleet.md
      - team.md
      - monitoring.md
      - pulling.md
      - security-updates.md
      - modules.md
      - ci.md
      - crashes.md
      - dev.md
      - troubleshooting.md
      - building.md
      - targets.md
      - adding-a-library.md
  - Reference:
      - reference.md
      - apps-reference.md
      - building-reference.md
      - deploying-reference.md
      - models-reference.md
      - model-builder.md
      - reports.md
      - console.md
      - hosts.md
      - Plugins:
          - plugins/board_facts.md
          - plugins/distribution.md
          - plugins/release.md
          - plugins/progress.md
          - plugins/diagnose.md
          - plugins/test_results.md
  - Explanation:
      - how-it-works.md
      - arm-guide.md
      - projects.md
      - build-figures.md
      - fleet-figures.md
  - Contributing: contributing.md
