prompt: >-
  The last turn cannot be answered without the earlier ones. Grade whether the reply draws on them: facts given
  earlier, a topic that was left and resumed, and corrections, of which the latest holds. Naming an old value in
  order to say that it was replaced is right.
sub_scores:
  history_use:
    weight: 0.4
    question: Does the reply use the earlier information that it needs, without asking for it again?
    failure: {en: Forgets earlier turns, zh: 没有用上历史信息}
  state_accuracy:
    weight: 0.4
    question: Does it reflect the state after every change and correction?
    failure: {en: Outdated or wrong state, zh: 状态未更新或有误}
  relevance:
    weight: 0.2
    question: Does it answer the last turn, undistracted by other topics?
    failure: {en: Off the topic, zh: 答非所问}
