version: 1
name: dinner_allergy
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
    zh: [花生, 芒果, 鸡蛋, 芝麻, 虾, 核桃]
    en: [[peanuts, peanut], mango, [eggs, egg], sesame, [shrimp, prawn], [walnuts, walnut]]
  time:
    zh: [晚上6点, 晚上6点半, 晚上7点, 晚上7点半]
    en: [6 pm, '6:30 pm', 7 pm, '7:30 pm']
flow:
  - move: tell
    fact: food
    zh:
      - 我们经理对{value}过敏，点菜得注意。
      - 先记一条：经理对{value}过敏。
    en:
      - Our manager is allergic to {value}, so we need to order carefully.
      - 'First thing: the manager is allergic to {value}.'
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
      - 小周不爱吃{value}，不过他只是挑食。
      - 实习生说她特别喜欢吃{value}。
    en:
      - Sam doesn't like {value}, but he's just picky.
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
    about: [儿子, 孩子, your son]
    zh:
      - 说起来我儿子对{value}过敏，好在他不来。
      - 我儿子是对{value}过敏，在家做饭可费劲了。
    en:
      - My son is allergic to {value}, as it happens, but he isn't coming.
      - With my son it's {value}, which makes cooking at home a pain.
  - move: ask
    fact: food
    zh:
      - 服务员问经理对什么过敏，我该怎么答？
      - 为了经理，菜里绝对不能放什么？
      - 要给后厨写备注了，经理的过敏原是什么？
    en:
      - The waiter wants to know what the manager is allergic to. What do I say?
      - What has to stay out of the food for the manager's sake?
      - I'm writing the note for the kitchen. What's the manager's allergy?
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
