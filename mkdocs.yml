site_name: Penholder
site_dir: build/site

theme:
  name: readthedocs
  # The theme would fetch its highlighter from another host.
  highlightjs: false

extra_css:
  - site.css

plugins:
  - search

markdown_extensions:
  - toc:
      permalink: true

# `mkdocs build --strict` fails on any warning.
validation:
  omitted_files: warn
  not_found: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - First steps:
      - Overview and glossary: index.md
      - running-a-study.md
      - A guide for raters: for-raters.md
      - A guide for chairs: for-chairs.md
  - How to:
      - judges.md
      - protocol.md
      - models.md
      - people.md
      - rounds.md
      - results.md
      - importing.md
      - scenarios.md
      - hosting.md
      - developing.md
  - Methods:
      - Estimators, tests and assumptions: methods.md
  - Reference:
      - commands.md
      - json.md
      - statement-game.md
      - other-games.md
      - scenario-reference.md
