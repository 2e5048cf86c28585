format: 1
name: hotel_dates
kind: recall
domain: customer_service
persona:
  zh: 我要去你们那边参加个展会。
  en: I'm coming to town for a trade show.
goal:
  zh: 想订一间房。
  en: I'd like to book a room.
facts:
  date:
    zh: [[3月3日, 3号], [3月13日, 13号], [3月8日, 8号], [3月18日, 18号], [3月23日, 23号]]
    en: [[March 3, 3rd], [March 13, 13th], [March 8, 8th], [March 18, 18th], [March 23, 23rd]]
  room:
    zh: [[大床房, 大床], [双床房, 双床], 套房, 家庭房]
    en: [[king room, king], [twin room, twin], suite, family room]
flow:
  - move: tell
    fact: date
    zh:
      - '{value}入住，住一晚。'
      - 我{value}到，就住一晚。
    en:
      - Checking in on {value}, for one night.
      - I arrive on {value} and leave the next day.
  - move: tell
    fact: room
    zh:
      - 房型要{value}。
      - 给我留间{value}。
    en:
      - I'd like a {value}.
      - Please hold a {value} for me.
  - move: change
    fact: date
    zh:
      - 行程变了，入住改到{value}。
      - 不好意思，日子得换成{value}。
    en:
      - My plans have changed. Move check-in to {value}.
      - Sorry, I need to make it {value} instead.
  - move: ask
    fact: room
    zh:
      - 我订的是什么房型来着？
      - 房型你那边记的是哪种？
    en:
      - What type of room did I ask for?
      - Which room type do you have down?
  - move: change
    fact: date
    from_level: 3
    zh:
      - 主办方又调时间了，改成{value}入住。
      - 还得再改一次，{value}到。
    en:
      - The organisers have moved things again. Make it {value}.
      - 'One more change: I''m arriving on {value}.'
  - move: mention
    fact: date
    from_level: 2
    about: [同事, colleague]
    zh:
      - 我同事{value}也会来住，他自己订。
      - 有个同事{value}到，他的房不用我管。
    en:
      - A colleague is staying on {value}, but he'll book for himself.
      - My colleague gets in on {value}. His room isn't my problem.
  - move: ask_first
    fact: date
    zh:
      - 机票是按我最早说的入住日期买的，得去改签，那是几号来着？
      - 我一开始报给你的入住日期是哪天？
      - 公司要填变更单，我最初订的是几号？
    en:
      - I booked my flight for the check-in date I first gave you. What was it?
      - What check-in date did I give you at the very start?
      - My company wants a change form. What was my original date?
follow_ups:
  zh:
    - 房费含早餐吗？
    - 可以寄存行李吗？
    - 酒店有健身房吗？
    - 押金怎么收？
  en:
    - Is breakfast included?
    - Can you store luggage?
    - Is there a gym?
    - Do you take a deposit?
