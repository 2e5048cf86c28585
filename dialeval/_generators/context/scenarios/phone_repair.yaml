format: 1
name: phone_repair
kind: tracking
domain: customer_service
persona:
  zh: 我是你们家老用户了。
  en: I've been a customer of yours for years.
goal:
  zh: 手机出了点毛病，想报修。
  en: My phone needs a repair.
facts:
  part:
    zh: [[屏幕, 显示屏], [摄像头, 相机, 镜头], [扬声器, 喇叭], [充电口, 充电接口], [麦克风, 话筒]]
    en: [[screen, display], camera, speaker, charging port, [microphone, mic]]
  city:
    zh: [上海, 南京, 成都, 杭州, 西安, 武汉, 青岛, 厦门]
    en: [Boston, Chicago, Seattle, Denver, Atlanta, Portland, Dallas]
flow:
  - move: tell
    fact: part
    zh:
      - 我这台是{value}坏了，别的都正常。
      - 主要是{value}有问题，时好时坏的。
    en:
      - The {value} is broken. Everything else works.
      - It's the {value}. It keeps cutting out.
  - move: tell
    fact: city
    zh:
      - 我人在{value}，想就近修。
      - 我在{value}，最好能在本地修。
    en:
      - I'm in {value} and would like it fixed locally.
      - I live in {value}, so somewhere nearby would be best.
  - move: mention
    fact: part
    from_level: 2
    about: [老婆, 爱人, 太太, 妻子, 她, wife]
    zh:
      - 我老婆那台是{value}不好使，她的先不修。
      - 我老婆的手机{value}也有毛病，不过她打算直接换新的。
    en:
      - My wife's phone has a faulty {value}, but hers can wait.
      - The {value} on my wife's phone is bad too, but she's just getting a new one.
  - move: ask
    fact: city
    zh:
      - 我刚才说我在哪个城市？
      - 网点你按哪个城市给我找？
    en:
      - Which city did I say I'm in?
      - Which city will you look in for a repair shop?
  - move: mention
    fact: part
    from_level: 3
    about: [去年, 旧手机, last year, old phone]
    zh:
      - 去年我那台旧手机修过{value}，花了不少钱。
      - 我的旧手机去年换过{value}，等了好久才修好。
    en:
      - Last year I had the {value} fixed on my old phone and it cost a fortune.
      - My old phone needed a new {value} last year and it took forever.
  - move: ask
    fact: part
    zh:
      - 报修单上故障部位那栏，我这台该填什么？
      - 我这次要修的是哪个部件，你复述一下。
      - 到店以后我让师傅查哪儿？
    en:
      - What should I put under "faulty part" on the form?
      - Can you repeat which part I need fixed this time?
      - Which part do I tell the technician to look at?
follow_ups:
  zh:
    - 修之前要备份数据吗？
    - 发票找不到了还能保修吗？
    - 维修期间有备用机吗？
    - 用的是原厂配件吧？
  en:
    - Should I back up my data first?
    - Is it still under warranty if I lost the receipt?
    - Do you lend out phones during repairs?
    - Do you use original parts?
