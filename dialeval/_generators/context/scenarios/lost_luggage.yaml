format: 1
name: lost_luggage
kind: tracking
domain: customer_service
persona:
  zh: 我刚下飞机。
  en: I've just got off a flight.
goal:
  zh: 托运的箱子没出来，要登记一下。
  en: My suitcase never came out and I need to report it.
facts:
  colour:
    zh: [黑色, 蓝色, 红色, 灰色, 绿色, 白色]
    en: [black, blue, red, [grey, gray], green, white]
  city:
    zh: [上海, 南京, 成都, 杭州, 西安, 武汉, 青岛, 厦门]
    en: [Boston, Chicago, Seattle, Denver, Atlanta, Portland, Dallas]
flow:
  - move: tell
    fact: colour
    zh:
      - 箱子是{value}的，硬壳。
      - 是个{value}的拉杆箱，把手上有个挂牌。
    en:
      - It's a hard-shell case, {value}.
      - The case is {value}, with a tag on the handle.
  - move: tell
    fact: city
    zh:
      - 我是从{value}飞过来的。
      - 箱子是在{value}托运的。
    en:
      - I flew in from {value}.
      - I checked it in at {value}.
  - move: mention
    fact: colour
    from_level: 2
    about: [转盘, 剩, carousel, belt]
    zh:
      - 转盘上就剩一个{value}的，不是我的。
      - 转盘上有个{value}的一直在转，没人拿。
    en:
      - There's one {value} case left on the carousel, but it isn't mine.
      - Somebody's {value} case keeps going round the carousel.
  - move: ask
    fact: city
    zh:
      - 出发地你记的是哪儿？
      - 我刚说是从哪儿出发的？
    en:
      - What have you got down as my departure city?
      - Where did I say I flew from?
  - move: mention
    fact: colour
    from_level: 3
    about: [背包, backpack]
    zh:
      - 我随身的背包是{value}的，这个没丢。
      - 我现在背着个{value}的背包，工作人员过来好认。
    en:
      - My backpack is {value}, and I do still have that.
      - If your staff come looking for me, my backpack is {value}.
  - move: ask
    fact: colour
    zh:
      - 登记表上丢的箱子写什么颜色？
      - 你们要找的是什么颜色的箱子，跟我对一下。
      - 我怕你记混了，我丢的那个是什么颜色？
    en:
      - What colour will the report give for the missing case?
      - What colour of suitcase will you be looking for?
      - I'm worried it got muddled. What colour is the one I lost?
follow_ups:
  zh:
    - 一般多久能找到？
    - 找到了能给我寄到家吗？
    - 临时买的洗漱用品能报销吗？
    - 行李票要留着吗？
  en:
    - How long does it usually take to find one?
    - Can you send it to my home once it turns up?
    - Can I claim for toiletries?
    - Should I keep the baggage receipt?
