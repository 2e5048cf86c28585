format: 1
name: broadband_install
kind: resumption
domain: customer_service
persona:
  zh: 我刚搬了家。
  en: I've just moved house.
goal:
  zh: 想约个师傅上门装宽带。
  en: I need an engineer to come and install broadband.
facts:
  day:
    zh: [周一, 周二, 周三, 周四, 周五, 周六]
    en: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday]
  room:
    zh: [客厅, 书房, 主卧, 玄关]
    en: [living room, home office, bedroom, hallway]
flow:
  - move: tell
    fact: day
    zh:
      - 就约{value}吧，那天我在家。
      - '{value}我休息，让师傅那天来。'
    en:
      - Let's say {value}. I'm home then.
      - I'm off on {value}, so send someone then.
  - move: tell
    fact: room
    zh:
      - 路由器想放在{value}。
      - 网线拉到{value}就行。
    en:
      - I'd like the router in the {value}.
      - Run the cable to the {value}.
  - move: ask
    fact: room
    zh:
      - 我刚说设备装哪个位置？
      - 安装位置你记的是哪儿？
    en:
      - Where did I say the equipment should go?
      - Which room have you noted?
  - move: mention
    fact: day
    about: [补卡, 手机卡, 营业厅, sim, store]
    zh:
      - 宽带先放一放。我手机卡坏了，打算{value}去营业厅补卡，要带什么？
      - 先问个别的，我{value}要去营业厅补手机卡，需要预约吗？
    en:
      - Leave the broadband for a second. I'm going to your store on {value} for a new SIM. What should I bring?
      - 'Different question: I''m picking up a replacement SIM on {value}. Do I need an appointment?'
  - move: mention
    fact: day
    from_level: 2
    about: [话费, 账单, bill]
    zh:
      - 还有话费账单，我{value}再交来得及吗？
      - 另外我想{value}再交话费，会停机吗？
    en:
      - 'And my phone bill: is it all right if I pay on {value}?'
      - Also, will I be cut off if I don't pay my bill until {value}?
  - move: mention
    fact: day
    from_level: 3
    about: [机顶盒, tv box]
    zh:
      - 旧房子的机顶盒我{value}拿去退，押金当场给吗？
      - 对了，旧机顶盒我准备{value}寄回去，运费谁出？
    en:
      - I'm returning the TV box from my old place on {value}. Do I get the deposit back straight away?
      - I'm posting the old TV box back on {value}. Who pays for that?
  - move: ask
    fact: day
    zh:
      - 好，回到最开始那件事，我约的是周几？
      - 接着说装宽带吧，我哪天得在家等着？
      - 说回上门安装，刚才定的哪天？
    en:
      - Right, back to what I first contacted you about. Which day did I pick?
      - 'Back to the broadband: which day do I need to be home?'
      - About the engineer's visit again, what day did we say?
follow_ups:
  zh:
    - 办业务必须本人到场吗？
    - 你们有电子发票吗？
    - 老用户有什么优惠？
    - 积分能干什么用？
  en:
    - Does the account holder have to be there in person?
    - Can I get receipts by email?
    - Are there any deals for existing customers?
    - What can I use my reward points for?
