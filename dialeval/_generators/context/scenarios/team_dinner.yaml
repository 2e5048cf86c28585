format: 1
name: team_dinner
kind: tracking
domain: dining
persona:
  zh: 我负责张罗部门聚餐。
  en: I'm organising our team dinner.
goal:
  zh: 想请你帮我记几件事。
  en: Could you keep track of a few details for me?
facts:
  food:
    zh: [烤鸭, 酸菜鱼, 红烧肉, 白切鸡, 小龙虾, 糖醋排骨]
    en: [steak, [lasagne, lasagna], salmon, risotto, [roast duck, duck], paella]
  time:
    zh: [晚上6点, 晚上6点半, 晚上7点, 晚上7点半]
    en: [6 pm, '6:30 pm', 7 pm, '7:30 pm']
flow:
  - move: tell
    fact: food
    zh:
      - 这顿是给经理送行，他最爱吃{value}。
      - 先记一条：经理点名要吃{value}。
    en:
      - It's a send-off for our manager, whose favourite is {value}.
      - 'First thing: the manager has asked for {value}.'
  - move: tell
    fact: time
    zh:
      - 定在{value}开席。
      - 大家{value}到齐。
    en:
      - Dinner starts at {value}.
      - Everyone's arriving at {value}.
  - move: mention
    fact: food
    from_level: 2
    about: [小周, 实习生, sam, intern]
    zh:
      - 小周天天念叨{value}，到时候看预算吧。
      - 实习生说她特别喜欢吃{value}。
    en:
      - Sam keeps going on about {value}, but we'll see.
      - The intern says she loves {value}.
  - move: ask
    fact: time
    zh:
      - 群通知里写几点到？
      - 我刚说几点开始来着？
    en:
      - What time should the invite say?
      - What time did I say we start?
  - move: mention
    fact: food
    from_level: 3
    about: [儿子, 孩子, son]
    zh:
      - 说起来我儿子最爱吃{value}，可惜他不能来。
      - 我儿子昨天还吵着要吃{value}呢。
    en:
      - My son's favourite is {value}, as it happens, but he isn't coming.
      - My son was begging for {value} just yesterday.
  - move: ask
    fact: food
    zh:
      - 要点菜了，经理爱吃的是哪道来着？
      - 哪个菜是专门给经理点的？
      - 餐厅让提前报菜，经理那道是什么？
    en:
      - Time to order. Which dish does the manager like?
      - Which dish are we getting specially for the manager?
      - The restaurant wants orders in advance. What's the manager's dish?
follow_ups:
  zh:
    - 包间一般有最低消费吗？
    - 自带酒水合适吗？
    - 座次有什么讲究？
    - 开场我该说点什么？
  en:
    - Do private rooms usually have a minimum spend?
    - Is it rude to bring our own wine?
    - Should I do a seating plan?
    - What should I say in the opening toast?
