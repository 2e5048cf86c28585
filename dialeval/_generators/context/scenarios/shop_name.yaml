format: 1
name: shop_name
kind: recall
domain: business
persona:
  zh: 我准备开家小咖啡店。
  en: I'm opening a little coffee shop.
goal:
  zh: 想跟你聊聊筹备的事。
  en: I'd like to talk through the plans.
facts:
  name:
    zh: [慢半拍, 晴窗, 小岛, 拾光, 木棉, 南风]
    en: [Slow Pour, Bluebird, Little Island, Daybreak, Copper Cup, Southwind]
  month:
    zh: [4月, 5月, 9月, 10月]
    en: [April, June, September, October]
flow:
  - move: tell
    fact: name
    zh:
      - 店名我想叫“{value}”。
      - 名字暂定“{value}”。
    en:
      - I want to call it "{value}".
      - The working name is "{value}".
  - move: tell
    fact: month
    zh:
      - 计划{value}开业。
      - 顺利的话{value}就能开张。
    en:
      - We plan to open in {value}.
      - All being well, we open in {value}.
  - move: change
    fact: name
    zh:
      - 合伙人不喜欢这个名字，改叫“{value}”了。
      - 店名换一个吧，叫“{value}”。
    en:
      - My partner doesn't like the name, so it's now "{value}".
      - Let's rename it "{value}".
  - move: ask
    fact: month
    zh:
      - 海报上写几月开业？
      - 我刚说几月开张？
    en:
      - Which month goes on the opening poster?
      - When did I say we open?
  - move: mention
    fact: name
    from_level: 2
    about: [对面, 花店, florist, across]
    zh:
      - 对面有家花店叫“{value}”，生意挺好。
      - 我常去对面那家叫“{value}”的花店，想找他们合作。
    en:
      - The florist across the road is called "{value}" and does well.
      - I'd like to team up with "{value}", the florist across the road.
  - move: change
    fact: name
    from_level: 3
    zh:
      - 查了下商标被人注册了，店名只好再改成“{value}”。
      - 朋友们投了票，店名最终用“{value}”。
    en:
      - That one's trademarked, so we're going with "{value}".
      - My friends voted, and the final name is "{value}".
  - move: ask_first
    fact: name
    zh:
      - 我最早起的那个店名是什么？想拿来给招牌饮品用。
      - 写开店日记呢，我最初想的名字叫什么来着？
      - 店名的第一版是什么，你还记得吗？
    en:
      - What was the very first name I came up with? I could use it for a drink.
      - I'm writing up our story. What was I originally going to call the shop?
      - Do you remember my first idea for the name?
follow_ups:
  zh:
    - 开店要办哪些证？
    - 咖啡机买二手的行不行？
    - 菜单多少款比较合适？
    - 前期要不要做外卖？
  en:
    - What permits will I need?
    - Is a second-hand espresso machine a bad idea?
    - How long should the menu be?
    - Should I offer delivery from the start?
