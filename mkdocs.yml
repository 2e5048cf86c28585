site_name: codeeval and dialeval
site_description: Fast, sandboxed scoring of generated code and of dialog systems
# So that the built site opens from a folder, without a server.
use_directory_urls: false

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections, navigation.footer]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
    - media: "(prefers-color-scheme: dark)"
      scheme: slate

hooks:
  - .ci/docs_hooks.py

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            allow_inspection: false
            preload_modules: [evalbase, sandbox]
            filters: ["!^_"]
            merge_init_into_class: true
            separate_signature: true
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - index.md
  - quickstart-zh.md
  - glossary.md
  - Code:
      - code/walk-throughs.md
      - code/evaluating.md
      - code/problems.md
      - code/benchmarks.md
      - code/livecodebench.md
      - code/languages.md
      - code/sealing.md
      - code/generating.md
      - code/suites.md
      - code/migrating.md
      - code/training.md
      - code/serving.md
      - code/sandbox.md
      - code/formats.md
  - Dialogs:
      - dialog/index.md
      - dialog/walk-through.md
      - dialog/systems.md
      - dialog/config.md
      - dialog/cases.md
      - dialog/dimensions.md
      - dialog/hard-set.md
      - dialog/case-sets.md
      - dialog/scoring.md
      - dialog/calibration.md
      - dialog/accuracy.md
      - dialog/formats.md
      - dialog/extending.md
  - Both:
      - reports.md
      - comparing.md
      - endpoints.md
      - api.md
  - Internals:
      - internals/architecture.md
      - internals/threat-model.md
      - internals/measurements.md
