prompt: >-
  The question packs several constraints into one turn. Grade the final answer against the reference, and check
  that every constraint was applied. Equal values in other units or notations are equal.
sub_scores:
  correctness:
    weight: 0.5
    question: Is the final answer right?
    failure: {en: Wrong result, zh: 结果错误}
  constraints:
    weight: 0.3
    question: Is every constraint of the question applied?
    failure: {en: Drops a constraint, zh: 遗漏约束条件}
  working:
    weight: 0.2
    question: Is the working sound, and present if the criteria ask for it?
    failure: {en: Faulty or missing working, zh: 推理过程有误或缺失}
