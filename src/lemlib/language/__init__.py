"""Language models small enough to certify: text, n-grams, networks, their files and their losses.

Import from the modules; this package imports nothing itself.

- Text: `documents` holds alphabets and `Documents`, `corpus` loads the WordNet glosses, and `frequencies`
  counts their tokens.
- Any model: `model` is the interface, `scoring` gives losses, and `generation` gives text.
- N-grams: `counted_ngram` is the textbook kind. `coded_ngram` is the kind that has a file, and
  `ngram_fitting` makes one. `kneser_ney` smooths full counts, for `splitting` and `held_out` to certify.
- Networks: `architectures` and `gpt2` are the forward passes, `parameterizations` adds LoRA, subspaces and
  SubLoRA, and `network` is the quantized result. `training` follows one of `recipes`, and needs the `train`
  extra. `rounding` quantizes a finished network again.
- Word lists: `word_lists` finds a text's commonest words, `word_coding` stores them, and `hints` passes them
  to a recurrent network.
- Mixtures: `ladder` joins models of growing size into one.
- Files: `modelfile` turns models into bytes and back, and `stable_random` regenerates what they leave out.
  `pricing` estimates what a bit costs. `catalogue` holds the book's files and their certified samples.
- Certificates: `certified` bounds a model file, `runs` trains and certifies one on a user's text, and
  `scored_files` sets the book's files beside their true risks.
- For teaching: `bpe`, `classifier`, `gradients`, `guess_lists` and `optimizers`.
"""
