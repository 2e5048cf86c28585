format: 1
name: family_holiday
kind: resumption
domain: travel
persona:
  zh: 我攒了几天年假。
  en: I've saved up some leave.
goal:
  zh: 想带爸妈出去玩，帮我参谋参谋。
  en: Help me plan a trip with my parents.
facts:
  city:
    zh: [上海, 南京, 成都, 杭州, 西安, 武汉, 青岛, 厦门]
    en: [Boston, Chicago, Seattle, Denver, Atlanta, Portland, Dallas]
  month:
    zh: [4月, 5月, 9月, 10月]
    en: [April, June, September, October]
flow:
  - move: tell
    fact: city
    zh:
      - 地方定了，去{value}。
      - 他们一直想去{value}，就去那儿。
    en:
      - We've settled on {value}.
      - They've always wanted to see {value}, so that's where we're going.
  - move: tell
    fact: month
    zh:
      - 打算{value}去。
      - 时间放在{value}。
    en:
      - We're going in {value}.
      - It'll be in {value}.
  - move: ask
    fact: month
    zh:
      - 我刚说几月去？
      - 请假条上我该写几月？
    en:
      - Which month did I say?
      - Which month do I put on my leave request?
  - move: mention
    fact: city
    about: [出差, 客户, business, client, work]
    zh:
      - 旅游的事先放放，领导刚让我去{value}出差，帮我写句确认的回复。
      - 插一句，我得去{value}见客户，第一次见面要注意什么？
    en:
      - Park the holiday. My boss just asked me to go to {value} on business. Write me a one-line yes.
      - 'Something else: I have to meet a client in {value}. Any tips for a first meeting?'
  - move: mention
    fact: city
    from_level: 2
    about: [婚礼, 同学, wedding, friend]
    zh:
      - 还有个同学要在{value}办婚礼，我去不了，怎么说比较好？
      - 另外我同学在{value}结婚，帮我想句祝福语。
    en:
      - Also, a friend's wedding is in {value} and I can't go. How do I put that nicely?
      - And a friend is getting married in {value}. Give me a line for the card.
  - move: mention
    fact: city
    from_level: 3
    about: [表弟, cousin]
    zh:
      - 我表弟刚去{value}上大学，送他点什么好？
      - 表弟在{value}找工作，让我给点面试建议，你说两条？
    en:
      - My cousin just started college in {value}. What's a good present?
      - My cousin is job-hunting in {value}. Got a couple of interview tips?
  - move: ask
    fact: city
    zh:
      - 好了，接着聊带爸妈玩的事，我们是去哪儿来着？
      - 回到开头那个计划，酒店该订在哪个城市？
      - 继续说年假吧，我该买去哪儿的票？
    en:
      - OK, back to the trip with my parents. Where were we going?
      - 'Back to the first plan: which city do I book the hotel in?'
      - Let's get back to my holiday. Where do I need tickets to?
follow_ups:
  zh:
    - 出门带什么常用药比较好？
    - 有必要买旅行保险吗？
    - 行李怎么收拾省地方？
    - 机票提前多久买划算？
  en:
    - What should go in a travel first-aid kit?
    - Is travel insurance worth it?
    - How do I pack to save space?
    - How far ahead should I book flights?
