format: 1
name: office_meeting
kind: resumption
domain: workplace
persona:
  zh: 我是新来的行政。
  en: I'm the new office assistant.
goal:
  zh: 要安排一场项目评审会，你帮我记着点。
  en: I'm setting up a project review, so keep notes for me.
facts:
  time:
    zh: [上午9点, 上午10点半, 下午2点, 下午3点半, 下午4点, 上午11点]
    en: [9 am, '10:30 am', 2 pm, '3:30 pm', 4 pm, 11 am]
  host:
    zh: [王磊, 陈静, 刘洋, 赵敏]
    en: [Priya, Marcus, Elena, Tom]
flow:
  - move: tell
    fact: time
    zh:
      - 评审会明天{value}开始。
      - 时间是明天{value}。
    en:
      - The review starts at {value} tomorrow.
      - It's tomorrow at {value}.
  - move: tell
    fact: host
    zh:
      - 由{value}来主持。
      - 主持人是{value}。
    en:
      - '{value} is chairing.'
      - The chair will be {value}.
  - move: ask
    fact: host
    zh:
      - 我刚说谁主持？
      - 议程上主持人写谁？
    en:
      - Who did I say is chairing?
      - Whose name goes on the agenda as chair?
  - move: mention
    fact: time
    about: [面试, 候选人, interview, candidate]
    zh:
      - 先打住，明天{value}有人来面试，我要准备什么？
      - 会的事先放下，有个候选人明天{value}到，接待要注意什么？
    en:
      - Hold on, someone's coming for an interview at {value} tomorrow. What should I prepare?
      - Set that aside. A candidate arrives at {value} tomorrow. How should I greet them?
  - move: mention
    fact: time
    from_level: 2
    about: [打印机, printer]
    zh:
      - 修打印机的说{value}过来，帮我写句暂停使用的提示。
      - 还有，打印机{value}要检修，怎么通知大家？
    en:
      - The printer engineer is due at {value}. Write me a short out-of-order sign.
      - Also, the printer gets serviced at {value}. How should I let people know?
  - move: mention
    fact: time
    from_level: 3
    about: [消防, 演练, fire, drill]
    zh:
      - 物业又通知后天{value}消防演练，一般是什么流程？
      - 后天{value}还有消防演练，行政要做什么？
    en:
      - There's a fire drill the day after at {value}. How do those usually go?
      - We also have a fire drill at {value} the day after. What's my job in that?
  - move: ask
    fact: time
    zh:
      - 回到评审会，通知上写几点开始？
      - 好，继续弄最开始那个会，是几点来着？
      - 杂事说完了，我一开始要安排的那场是几点？
    en:
      - Back to the review. What start time goes in the invite?
      - OK, back to the meeting we began with. What time was it?
      - That's the odd jobs done. What time is the thing I was setting up?
follow_ups:
  zh:
    - 给全员发邮件有什么要注意的？
    - 事情一多怎么排优先级？
    - 同事老不回消息怎么催？
    - 办公用品怎么管比较省心？
  en:
    - Any tips for all-staff emails?
    - How do I prioritise when everything lands at once?
    - How do I chase people who don't reply?
    - What's an easy way to track office supplies?
