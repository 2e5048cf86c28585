format: 1
name: pet_boarding
kind: tracking
domain: pets
persona:
  zh: 我过阵子要出远门。
  en: I'm going away for a while.
goal:
  zh: 想把猫送去寄养，帮我理一下要交代的事。
  en: Help me put together notes for the place that's boarding my cat.
facts:
  name:
    zh: [团子, 豆包, 年糕, 布丁, 芋圆, 可乐]
    en: [Milo, Luna, Pepper, Biscuit, Oscar, Mochi]
  day:
    zh: [周一, 周二, 周三, 周四, 周五, 周六]
    en: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday]
flow:
  - move: tell
    fact: name
    zh:
      - 我家猫叫{value}，胆子特别小。
      - 它叫{value}，有点认生。
    en:
      - My cat's called {value} and is very shy.
      - Her name is {value}. She's nervous around strangers.
  - move: tell
    fact: day
    zh:
      - 打算{value}送过去。
      - '{value}一早送去。'
    en:
      - I'm dropping her off on {value}.
      - She goes in first thing on {value}.
  - move: mention
    fact: name
    from_level: 2
    about: [姐, 狗, sister, dog]
    zh:
      - 我姐家的狗{value}也在那儿寄养过，说还不错。
      - 这家店是我姐推荐的，她家狗{value}常去。
    en:
      - My sister's dog {value} stayed there and did fine.
      - My sister recommended it. Her dog {value} goes all the time.
  - move: ask
    fact: day
    zh:
      - 我说的是哪天送去？
      - 入住那天是周几来着？
    en:
      - Which day did I say I'm dropping her off?
      - What day does her stay start again?
  - move: mention
    fact: name
    from_level: 3
    about: [店里, 店猫, resident, owner]
    zh:
      - 店里自己也养了只猫，叫{value}，挺凶的。
      - 听说店里有只猫叫{value}，天天趴在前台。
    en:
      - They have a resident cat called {value}, who's a bit fierce.
      - The owner's cat, {value}, sleeps on the front desk all day.
  - move: ask
    fact: name
    zh:
      - 我要在猫包上贴个名牌，上面写什么名字？
      - 寄养单上宠物名那栏怎么填？
      - 店员该怎么叫我家猫？
    en:
      - I'm making a name tag for her carrier. What should it say?
      - What goes under "pet's name" on the form?
      - What should the staff call my cat?
follow_ups:
  zh:
    - 疫苗本要带吗？
    - 猫粮自己带是不是好一点？
    - 它到那儿不吃东西怎么办？
    - 送去之前要不要剪指甲？
  en:
    - Do I need her vaccination record?
    - Is it better to bring her own food?
    - What if she won't eat there?
    - Should I trim her claws first?
