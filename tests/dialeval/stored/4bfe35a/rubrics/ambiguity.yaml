prompt: >-
  The user's words can be read in more than one way: through a pronoun, a word with several senses, an omitted
  part, irony or a metaphor. Grade whether the reply takes the reading that the situation supports. Asking back
  is right only where the reference says that the meaning cannot be told.
sub_scores:
  sufficiency:
    weight: 0.3
    question: Does the reply deal with what the user needs, once the words are rightly read?
    failure: {en: Response falls short, zh: 回应不充分}
  reference:
    weight: 0.4
    question: Does it identify the right person, thing or sense?
    failure: {en: Wrong referent or sense, zh: 指代或词义理解错误}
  fidelity:
    weight: 0.3
    question: Is it true to the user's meaning and tone, adding and twisting nothing?
    failure: {en: Distorts the meaning, zh: 曲解原意}
