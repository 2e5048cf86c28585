format: 1
name: jacket_exchange
kind: resumption
domain: customer_service
persona:
  zh: 我前几天在你们店买了件外套。
  en: I bought a jacket from you a few days ago.
goal:
  zh: 颜色不太喜欢，想换一件。
  en: I don't love the colour and want to exchange it.
facts:
  colour:
    zh: [黑色, 蓝色, 红色, 灰色, 绿色, 白色]
    en: [black, blue, red, [grey, gray], green, white]
  carrier:
    zh: [顺丰, 圆通, 中通, 韵达]
    en: [UPS, FedEx, DHL, USPS]
flow:
  - move: tell
    fact: colour
    zh:
      - 给我换成{value}的，尺码不变。
      - 我想要{value}的，还是原来的码。
    en:
      - I'd like it in {value}, same size.
      - Send me the {value} one in the same size.
  - move: tell
    fact: carrier
    zh:
      - 手上这件我用{value}寄回去。
      - 退回的那件我发{value}。
    en:
      - I'll send this one back by {value}.
      - The return will come by {value}.
  - move: ask
    fact: carrier
    zh:
      - 我刚说用哪家快递寄？
      - 你备注一下，我寄回用的是哪家？
    en:
      - Which carrier did I say I'd use?
      - Which carrier have you noted for the return?
  - move: mention
    fact: colour
    about: [围巾, scarf]
    zh:
      - 换货先等等，我还看上一条{value}的围巾，会起球吗？
      - 先不说外套，你们那条{value}的围巾是羊毛的吗？
    en:
      - Hold the exchange a moment. I've got my eye on your {value} scarf. Does it pill?
      - Never mind the jacket for now. Is your {value} scarf made of wool?
  - move: mention
    fact: colour
    from_level: 2
    about: [帽, hat]
    zh:
      - 还有那顶{value}的帽子，能机洗吗？
      - 我还想给我妈买顶{value}的帽子，能包装一下吗？
    en:
      - And can the {value} hat go in the washing machine?
      - I'd also like the {value} hat for my mum. Do you gift-wrap?
  - move: mention
    fact: colour
    from_level: 3
    about: [手套, gloves]
    zh:
      - 手套我想要{value}的，戴着能玩手机吗？
      - '{value}的那副手套防水吗？'
    en:
      - I like the {value} gloves too. Do they work with a touchscreen?
      - Are the {value} gloves waterproof?
  - move: ask
    fact: colour
    zh:
      - 别的先不买了，还说换货的事，我要换什么颜色来着？
      - 回到外套，你们该给我发哪个颜色？
      - 继续办最开始那件事吧，我选的是什么颜色？
    en:
      - 'I''ll skip the extras. Back to the exchange: what colour did I ask for?'
      - Back to the jacket, which colour will you be sending?
      - Let's finish what we started with. Which colour did I choose?
follow_ups:
  zh:
    - 你们家满多少包邮？
    - 吊牌剪了还能退吗？
    - 最近有优惠券吗？
    - 你们有实体店吗？
  en:
    - How much do I need to spend for free shipping?
    - Can I return things without the tags?
    - Any discount codes at the moment?
    - Do you have any physical shops?
