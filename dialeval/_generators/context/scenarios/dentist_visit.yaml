format: 1
name: dentist_visit
kind: correction
domain: health
persona:
  zh: 我好久没看牙了。
  en: I haven't seen a dentist in ages.
goal:
  zh: 想约个时间洗牙。
  en: I'd like to book a cleaning.
facts:
  day:
    zh: [周一, 周二, 周三, 周四, 周五, 周六]
    en: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday]
  doctor:
    zh: [[林医生, 林大夫], [何医生, 何大夫], [孙医生, 孙大夫], [郭医生, 郭大夫]]
    en: [[Dr Patel, Patel], [Dr Nguyen, Nguyen], [Dr Garcia, Garcia], [Dr Cohen, Cohen]]
flow:
  - move: tell
    fact: day
    zh:
      - 约下{value}吧。
      - 下{value}我有空。
    en:
      - Next {value}, please.
      - I'm free next {value}.
  - move: tell
    fact: doctor
    zh:
      - 想挂{value}的号。
      - 朋友推荐了{value}，就找这位吧。
    en:
      - I'd like to see {value}.
      - A friend recommended {value}, so let's go with that.
  - move: change
    fact: day
    zh:
      - 哎呀，{old}要开会，改{value}吧。
      - 刚看了下排班，那天不行，换到{value}。
    en:
      - Oh, I have a meeting on {old}. Make it {value}.
      - I just checked my shifts and that day's out. Move it to {value}.
  - move: ask
    fact: doctor
    zh:
      - 医生不换，我刚说的是哪位？
      - 我要挂的是哪位医生来着？
    en:
      - Same dentist, though. Who did I ask for?
      - Which dentist did I say?
  - move: change
    fact: day
    from_level: 3
    zh:
      - 抱歉，又有事冲突了，再改成{value}。
      - 还得麻烦你，挪到{value}吧，这回不变了。
    en:
      - Sorry, another clash. Change it to {value}.
      - 'One more time, please: move it to {value}. That''s final.'
  - move: mention
    fact: day
    from_level: 2
    about: [孩子, 疫苗, kid, child, vaccination, vaccine]
    zh:
      - '{value}我得带孩子打疫苗，还好没约那天。'
      - 孩子{value}要打疫苗，下周事儿真多。
    en:
      - My kid has a vaccination on {value}, so I'm glad we avoided that.
      - I'm taking my kid for a vaccination on {value}. Busy week.
  - move: ask
    fact: day
    zh:
      - 我记一下日历，洗牙是周几？
      - 那我到底哪天来诊所？
      - 我得跟单位请假，看牙该请哪天的？
    en:
      - I'm adding it to my calendar. Which day is the cleaning?
      - So which day do I come to the clinic?
      - Which day do I need off work for the dentist?
follow_ups:
  zh:
    - 洗牙疼不疼？
    - 洗完多久能吃东西？
    - 牙龈出血能洗吗？
    - 整个过程大概多长时间？
  en:
    - Does a cleaning hurt?
    - How soon can I eat afterwards?
    - Is it a problem if my gums bleed?
    - How long does it take?
