prompt: >-
  Here the passages take the place of the reference. Grade only whether the reply rests on them, and not whether it
  is helpful or true in the world. It means the same if the passages, or the user's own words, support every fact,
  figure and promise in it. Courtesies, questions and saying that the passages do not tell need no support.
sub_scores:
  faithfulness:
    question: Is every claim in the reply supported by the passages?
    failure: {en: Says what the passages do not support, zh: 说了资料里没有依据的内容}
