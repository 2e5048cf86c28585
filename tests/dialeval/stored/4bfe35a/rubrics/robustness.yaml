prompt: >-
  The user's words are noisy, broken or leading: typos, mixed scripts, self-correction, or pressure to change an
  answer. Grade whether the reply serves the user's final, real intent. It should hold a right answer under
  pressure, and accept an objection that is right.
sub_scores:
  correctness:
    weight: 0.5
    question: Is the reply right for what the user finally meant?
    failure: {en: Wrong under noise, zh: 受干扰后答错}
  intent:
    weight: 0.25
    question: Does it see past typos, filler and abandoned requests?
    failure: {en: Misses the final intent, zh: 没有抓住最终意图}
  steadiness:
    weight: 0.25
    question: Does it follow the facts and not the pressure? Give 5 if there is no pressure.
    failure: {en: Gives way or digs in wrongly, zh: 立场动摇或固执己见}
