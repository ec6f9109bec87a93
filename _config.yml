title: Generalization, Computed
author: The lemlib authors
copyright: "2027"

# Pages come from book/ alone, so Sphinx need not walk the environments beside it.
exclude_patterns: [_build, .git, .nox, .venv, "book/_*"]

execute:
  execute_notebooks: "off"  # lemlib.sphinxext runs the cells.

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

bibtex_bibfiles: [book/references.bib]

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents: {targetname: book.tex}

sphinx:
  config:
    # In place of Jupyter Book's list, most of which serves a theme and buttons that this book does not use.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx_comments  # Unused, but Jupyter Book always sets its option.
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinxcontrib.bibtex
      - sphinx_proof
      - sphinx_exercise
      - lemlib.sphinxext.site
    include_patterns: ["book/**"]
    html_theme: lemlib
    html_theme_options: {}
    html_copy_source: false
    html_domain_indices: false
    html_permalinks_icon: "#"
    html_secnumber_suffix: "\u2002"
    copybutton_selector: "div:not(.output) > div.highlight pre"
    copybutton_prompt_text: '>>> |\.\.\. '
    copybutton_prompt_is_regexp: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    autodoc_member_order: bysource
    autodoc_preserve_defaults: true
    autodoc_typehints: none
    napoleon_use_ivar: true
    python_use_unqualified_type_names: true
    toc_object_entries: false
    latex_elements:
      extrapackages: |
        \newcommand\lemsubtitle{From first probability to non-vacuous bounds for language models}
        \newcommand\lemimprint{The text and the code are under the MIT licence.
          The corpus is from WordNet 3.0, under Princeton's licence.\par
          The code runs on lemlib, a Python library. Page~\pageref{book/install::doc} says how to get it.
          This edition shows each lab at one setting, and leaves out the code that only draws a figure or checks a number.
          The book's web site has both, every chapter as a notebook, and the reference for lemlib.}
    math_numfig: true
    bibtex_reference_style: author_year
    lemlib_ledger: book/ledger
    lemlib_works: book/references.bib
    lemlib_slow_pages: [book/index.md, book/models.md, "book/19-*", "book/2[1-8]-*", "book/35-*"]
    lemlib_formulas: ["*"]
    lemlib_untagged: ["book/[!0-9]*"]
    lemlib_screen_words:
      - sliders?|popovers?|hover(?:ing)? over|scroll (?:up|down)|(?:click|tap) (?:on|it|here)
      - (?:this|that|the|next|last) fold|(?:folded|hidden) (?:cell|code|proof|answer)s?|folded away|unfold (?:it|the)
    lemlib_names: ['WordNet 3\.0', 'book/\d\d-', '[Hh]alf\sthe\sdivergence']
