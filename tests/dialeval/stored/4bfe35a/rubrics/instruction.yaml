prompt: >-
  The user gives several orders, perhaps with conditions, exceptions or conflicts. Grade whether doing what the
  reply says would reach the expected end state and touch nothing that the user protected. Any order of steps that
  gets there is right. A bare promise to take care of it is not.
sub_scores:
  completeness:
    weight: 0.4
    question: Is every order carried out, on the right objects and with the right values?
    failure: {en: Misses a step, zh: 遗漏或做错步骤}
  feasibility:
    weight: 0.2
    question: Can the steps be done as stated?
    failure: {en: Infeasible steps, zh: 步骤不可行}
  conditions:
    weight: 0.4
    question: Are branches marked, exceptions kept, and conflicts named and resolved? Give 5 if there are none.
    failure: {en: Ignores a condition or conflict, zh: 忽略条件、例外或冲突}
