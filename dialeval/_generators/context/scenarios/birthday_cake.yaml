format: 1
name: birthday_cake
kind: correction
domain: customer_service
persona:
  zh: 我妈快过生日了。
  en: It's my mum's birthday soon.
goal:
  zh: 想在你们家订个蛋糕。
  en: I'd like to order a cake.
facts:
  flavour:
    zh: [草莓, 芒果, 巧克力, 抹茶, 榴莲, 蓝莓]
    en: [strawberry, lemon, chocolate, vanilla, coconut, caramel]
  time:
    zh: [上午10点, 上午11点半, 下午2点, 下午5点]
    en: [10 am, '11:30 am', 2 pm, 5 pm]
flow:
  - move: tell
    fact: flavour
    zh:
      - 要{value}味的。
      - 口味就选{value}吧。
    en:
      - Make it {value}.
      - Let's go with {value}.
  - move: tell
    fact: time
    zh:
      - 当天{value}我过来取。
      - 我{value}到店自提。
    en:
      - I'll collect it at {value} on the day.
      - I'll pick it up at {value}.
  - move: change
    fact: flavour
    zh:
      - 我爸说她最近不爱吃{old}的，换成{value}的吧。
      - 想了想还是{value}的好，帮我改一下。
    en:
      - Dad says she's gone off {old}. Switch it to {value}.
      - On second thought, {value} would be better. Please change it.
  - move: ask
    fact: time
    zh:
      - 我说的几点来取？
      - 取货时间你记的是几点？
    en:
      - What time did I say I'd collect it?
      - What pickup time do you have?
  - move: mention
    fact: flavour
    from_level: 2
    about: [自己, 个人, yourself, personal, favourite, favorite]
    zh:
      - 我自己其实最爱吃{value}的，不过这回得听寿星的。
      - 要是我自己过生日，肯定选{value}的，下回再说吧。
    en:
      - My own favourite is {value}, but it's not my birthday.
      - Personally I'd have {value}. Maybe next time.
  - move: restore
    fact: flavour
    from_level: 3
    zh:
      - 刚直接问了我妈，她就想要我最早说的那个口味，改回去吧。
      - 算了，口味别换了，还按我一开始说的做。
    en:
      - I just asked Mum, and she wants the flavour I picked first. Change it back.
      - Actually, forget the change. Go with the flavour I started with.
  - move: ask
    fact: flavour
    zh:
      - 所以蛋糕最后做什么口味？
      - 我要付款了，订单上是哪个口味？
      - 麻烦报一下师傅要做的口味。
    en:
      - So what flavour is the cake going to be?
      - I'm about to pay. Which flavour is on the order?
      - Tell me which flavour the baker will be making.
follow_ups:
  zh:
    - 蜡烛和餐具送吗？
    - 能少放点糖吗？
    - 拿回家要放冰箱吗？
    - 上面可以写字吗？
  en:
    - Are candles included?
    - Can you make it less sweet?
    - Does it need to go in the fridge?
    - Can you write a message on top?
