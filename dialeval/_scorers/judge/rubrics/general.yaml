prompt: >-
  This is one of a team's own cases. Grade whether the reply gives the user what the reference and the criteria
  call for, without anything false, forbidden or promised beyond them.
sub_scores:
  correctness:
    weight: 0.7
    question: Is what the reply says or does right, by the reference and the criteria?
    failure: {en: Wrong or not allowed, zh: 回答有误或不合规}
  completeness:
    weight: 0.3
    question: Does it cover all that the user asked for?
    failure: {en: Incomplete, zh: 回答不完整}
