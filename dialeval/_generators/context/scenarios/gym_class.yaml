format: 1
name: gym_class
kind: recall
domain: fitness
persona:
  zh: 我天天坐办公室，想动一动。
  en: I sit at a desk all day and need to move more.
goal:
  zh: 准备报个运动班。
  en: I'm going to sign up for a class.
facts:
  sport:
    zh: [瑜伽, 游泳, 拳击, 普拉提, 羽毛球, 网球]
    en: [yoga, swimming, boxing, pilates, badminton, tennis]
  day:
    zh: [周一, 周二, 周三, 周四, 周五, 周六]
    en: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday]
flow:
  - move: tell
    fact: sport
    zh:
      - 我想报{value}。
      - 目前看中的是{value}课。
    en:
      - I'm thinking {value}.
      - I've got my eye on {value}.
  - move: tell
    fact: day
    zh:
      - 每{value}下班后去。
      - 我{value}晚上有空。
    en:
      - I'd go every {value} after work.
      - I'm free on {value} evenings.
  - move: change
    fact: sport
    zh:
      - 那个班满了，我改报{value}吧。
      - 想了想，还是换成{value}。
    en:
      - That class is full, so I'll do {value}.
      - On reflection, I'll switch to {value}.
  - move: ask
    fact: day
    zh:
      - 我刚说周几去上课？
      - 闹钟该定在周几？
    en:
      - Which day did I say I'd go?
      - Which day should I set a reminder for?
  - move: mention
    fact: sport
    from_level: 2
    about: [室友, roommate]
    zh:
      - 我室友在练{value}，天天喊累。
      - 室友报的是{value}，已经坚持半年了。
    en:
      - My roommate does {value} and is always exhausted.
      - My roommate has stuck with {value} for half a year.
  - move: change
    fact: sport
    from_level: 3
    zh:
      - 又变卦了，最后决定报{value}。
      - 看了下价格，还是{value}划算，就它了。
    en:
      - I've changed my mind again. It's {value}.
      - I've compared prices and {value} wins.
  - move: ask_first
    fact: sport
    zh:
      - 我最开始想报的是什么来着？以后有机会再去。
      - 改主意之前，我最早看中的是哪个项目？
      - 你还记得我起初打算学什么吗？
    en:
      - What was it I wanted to take at first? I might try it some day.
      - Before I changed my mind, which class was my first pick?
      - Do you remember what I originally planned to sign up for?
follow_ups:
  zh:
    - 运动前要吃东西吗？
    - 第二天肌肉酸怎么办？
    - 办年卡划算吗？
    - 怎么才能坚持下来？
  en:
    - Should I eat before exercising?
    - What helps with sore muscles?
    - Is an annual pass worth it?
    - How do I keep the habit going?
