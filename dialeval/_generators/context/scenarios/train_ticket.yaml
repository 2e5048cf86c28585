format: 1
name: train_ticket
kind: correction
domain: customer_service
persona:
  zh: 我下周要出差。
  en: I'm travelling for work next week.
goal:
  zh: 想订张高铁票。
  en: I need a train ticket.
facts:
  city:
    zh: [上海, 南京, 成都, 杭州, 西安, 武汉, 青岛, 厦门]
    en: [Boston, Chicago, Seattle, Denver, Atlanta, Portland, Dallas]
  day:
    zh: [周一, 周二, 周三, 周四, 周五, 周六]
    en: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday]
flow:
  - move: tell
    fact: city
    zh:
      - 去{value}，单程就行。
      - 到{value}的，一个人。
    en:
      - To {value}, one way.
      - It's to {value}, just me.
  - move: tell
    fact: day
    zh:
      - '{value}出发。'
      - 要{value}的票。
    en:
      - Leaving on {value}.
      - I need it for {value}.
  - move: change
    fact: city
    zh:
      - 等下，客户换地方了，不去{old}了，改去{value}。
      - 不好意思说错了，目的地应该是{value}。
    en:
      - Wait, the client moved the meeting. Not {old}, make it {value}.
      - Sorry, I got that wrong. It should be {value}.
  - move: ask
    fact: day
    zh:
      - 出发日期没动吧，是周几？
      - 我说的是哪天走？
    en:
      - The day hasn't changed, right? What is it?
      - Which day did I say I'm leaving?
  - move: change
    fact: city
    from_level: 3
    zh:
      - 又来通知了，会场挪到{value}，票跟着改吧。
      - 真不好意思，还得改，去{value}。
    en:
      - 'Another update: the venue is now in {value}, so change the ticket.'
      - Sorry, one more change. I'm going to {value}.
  - move: mention
    fact: city
    from_level: 2
    about: [同事, colleague]
    zh:
      - 我同事去{value}，他的票他自己买。
      - 同事那天要去{value}，不用管他。
    en:
      - My colleague is off to {value}, but he'll book his own.
      - A colleague is going to {value} that day. No need to book for him.
  - move: ask
    fact: city
    zh:
      - 下单前对一下，我这张票到哪儿？
      - 那我的票终点站是哪个城市？
      - 出差申请上目的地我该填哪儿？
    en:
      - Before I pay, where is my ticket to?
      - So which city does my ticket go to?
      - What destination do I put on my travel request?
follow_ups:
  zh:
    - 能选靠窗的座位吗？
    - 报销凭证怎么开？
    - 提前多久到车站合适？
    - 车上能充电吗？
  en:
    - Can I pick a window seat?
    - How do I get a receipt for expenses?
    - How early should I get to the station?
    - Are there power sockets on board?
