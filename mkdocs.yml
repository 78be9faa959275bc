site_name: mundo
site_description: Predict protein function from networks, sequences and better-studied species
theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy]
markdown_extensions: [admonition, tables, pymdownx.superfences, {toc: {permalink: true}}]
validation: {omitted_files: warn, anchors: warn, unrecognized_links: warn}
nav:
  - index.md
  - Tutorial: tutorial.md
  - Using it:
      - inputs.md
      - fetch.md
      - outputs.md
      - explain.md
      - exports.md
      - serve.md
      - evaluation.md
      - batch.md
      - api.md
  - How it works:
      - default-method.md
      - methods.md
      - dsd.md
      - homology.md
      - architecture.md
  - Figures:
      - accuracy.md
      - papers.md
      - speed.md
