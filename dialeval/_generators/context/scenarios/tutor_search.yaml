format: 1
name: tutor_search
kind: resumption
domain: education
persona:
  zh: 我女儿今年上高一。
  en: My daughter has just started high school.
goal:
  zh: 想给她找个家教。
  en: I'm looking for a tutor for her.
facts:
  subject:
    zh: [数学, 物理, 化学, 英语, 生物, 地理]
    en: [[maths, math, mathematics], physics, chemistry, French, biology, geography]
  day:
    zh: [周一, 周二, 周三, 周四, 周五, 周六]
    en: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday]
flow:
  - move: tell
    fact: subject
    zh:
      - 就补{value}，这科最拖后腿。
      - 她{value}跟不上，只补这一门。
    en:
      - Just for {value}, her weakest subject.
      - She's behind in {value}, so only that.
  - move: tell
    fact: day
    zh:
      - 课安排在{value}晚上。
      - 她只有{value}放学后有空。
    en:
      - Lessons would be on {value} evenings.
      - She's only free after school on {value}.
  - move: ask
    fact: day
    zh:
      - 我刚说排在周几？
      - 跟老师约时间的话，该说周几？
    en:
      - Which day did I say for lessons?
      - What day should I tell the tutor?
  - move: mention
    fact: subject
    about: [儿子, 弟弟, your son, brother]
    zh:
      - 家教的事等会儿再说。我儿子想参加{value}兴趣班，值得报吗？
      - 先问个别的，我儿子最近迷上{value}了，该怎么鼓励他？
    en:
      - Let's come back to the tutor. My son wants to join the {value} club. Is that worth it?
      - 'Something else first: my son is suddenly keen on {value}. How do I encourage him?'
  - move: mention
    fact: subject
    from_level: 2
    about: [请假, 家长会, meeting, conference]
    zh:
      - 还有，我家长会去不了，帮我给{value}老师写句请假的话。
      - 另外{value}老师通知开家长会，我该准备点什么问题？
    en:
      - Also, I can't make the meeting with the {value} teacher. Write me a quick apology.
      - And the {value} teacher has asked for a meeting. What should I ask?
  - move: mention
    fact: subject
    from_level: 3
    about: [侄, nephew]
    zh:
      - 我侄子大学想学{value}，好就业吗？
      - 我侄子{value}竞赛得了奖，送点什么合适？
    en:
      - My nephew wants to study {value} at college. Are the job prospects good?
      - My nephew won a prize in {value}. What should I get him?
  - move: ask
    fact: subject
    zh:
      - 说回找家教，招聘信息上该写哪一科？
      - 回到我女儿的事，我要找的是教什么的老师？
      - 咱们接着最早的话题，要补的是哪门课？
    en:
      - Back to the tutor. Which subject goes in the ad?
      - 'About my daughter again: what does the tutor need to teach?'
      - Picking up where we began, which subject was it?
follow_ups:
  zh:
    - 孩子写作业总拖拉怎么办？
    - 线上课效果怎么样？
    - 要不要限制孩子玩手机？
    - 错题本真的有用吗？
  en:
    - How do I stop kids putting off homework?
    - Are online lessons any good?
    - Should I limit screen time?
    - Do flashcards really help?
