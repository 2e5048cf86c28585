format: 1
name: wall_paint
kind: correction
domain: home
persona:
  zh: 我家正在装修。
  en: We're redecorating.
goal:
  zh: 帮我记一下刷墙的安排，回头要发给师傅。
  en: Keep track of the painting plan so I can send it to the decorator.
facts:
  colour:
    zh: [[浅蓝色, 浅蓝], [米黄色, 米黄], [浅灰色, 浅灰], [豆绿色, 豆绿], [藕粉色, 藕粉]]
    en: [blue, yellow, [grey, gray], green, pink]
  day:
    zh: [周一, 周二, 周三, 周四, 周五, 周六]
    en: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday]
flow:
  - move: tell
    fact: colour
    zh:
      - 卧室刷{value}。
      - 卧室的墙我选了{value}。
    en:
      - The bedroom will be {value}.
      - I've picked {value} for the bedroom.
  - move: tell
    fact: day
    zh:
      - 师傅{value}进场。
      - '{value}开工。'
    en:
      - The decorator starts on {value}.
      - Work begins on {value}.
  - move: change
    fact: colour
    zh:
      - 看了色卡，{old}跟地板不搭，卧室改{value}。
      - 家里人不同意，卧室换成{value}吧。
    en:
      - I've seen the swatches and {old} clashes with the floor. Make the bedroom {value}.
      - I've been outvoted. The bedroom is going to be {value}.
  - move: ask
    fact: day
    zh:
      - 开工是哪天来着？
      - 我说师傅周几来？
    en:
      - When does the work start again?
      - Which day did I say the decorator comes?
  - move: change
    fact: colour
    from_level: 3
    zh:
      - 试刷了一块，效果不行，卧室再改成{value}。
      - 又纠结了一下，卧室定{value}，不改了。
    en:
      - I tried a test patch and hated it. Change the bedroom to {value}.
      - I've dithered again. The bedroom is {value}, and that's final.
  - move: mention
    fact: colour
    from_level: 2
    about: [书房, 窗帘, study, curtains]
    zh:
      - 书房以后可能刷{value}，这次先不动。
      - 窗帘我买的是{value}的。
    en:
      - We might do the study in {value} some day, but not now.
      - The curtains I bought are {value}.
  - move: ask
    fact: colour
    zh:
      - 师傅问卧室调什么颜色的漆，我怎么回？
      - 我到建材店了，卧室的漆买哪个色？
      - 卧室最后定的是什么颜色？
    en:
      - The decorator is asking what colour to mix for the bedroom. What do I say?
      - I'm at the shop. What colour paint do I get for the bedroom?
      - What did I end up choosing for the bedroom?
follow_ups:
  zh:
    - 底漆一定要刷吗？
    - 刷完要通风多久？
    - 哑光的好打理吗？
    - 墙上有细裂纹怎么处理？
  en:
    - Do we really need primer?
    - How long should we air the room?
    - Is a matt finish easy to clean?
    - What should we do about hairline cracks?
