title: A small book
exclude_patterns: [_build, library]
latex: {latex_engine: xelatex, use_jupyterbook_latex: false}
sphinx:
  extra_extensions: [sphinx_proof, lemlib.sphinxext]
  config:
    lemlib_ledger: ledger.yml
    lemlib_untagged: [index.md]
    html_theme: basic
    html_theme_options: {}
