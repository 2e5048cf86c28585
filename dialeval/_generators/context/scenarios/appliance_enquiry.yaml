format: 1
name: appliance_enquiry
kind: recall
domain: customer_service
persona:
  zh: 我家新房快装好了。
  en: Our new place is nearly ready.
goal:
  zh: 想问问你们的家电。
  en: I have some questions about your appliances.
facts:
  item:
    zh: [冰箱, 洗衣机, 空调, 洗碗机, 热水器, 烤箱]
    en: [[fridge, refrigerator], [washing machine, washer], air conditioner, dishwasher, water heater, oven]
  pay:
    zh: [信用卡, 支付宝, 微信, 现金]
    en: [credit card, PayPal, bank transfer, gift card]
flow:
  - move: tell
    fact: item
    zh:
      - '{value}保修几年？'
      - 你们的{value}包安装吗？
    en:
      - How long is the warranty on your {value}?
      - Does your {value} come with installation?
  - move: tell
    fact: pay
    zh:
      - 到时候我用{value}付。
      - 付款我打算用{value}。
    en:
      - I'll be paying by {value}.
      - I plan to pay by {value}.
  - move: change
    fact: item
    zh:
      - 那{value}呢？
      - '{value}一般耗电多不多？'
    en:
      - What about the {value}?
      - Does the {value} use much power?
  - move: change
    fact: item
    from_level: 2
    zh:
      - 再问下{value}，噪音大吗？
      - '{value}平时怎么保养？'
    en:
      - And is the {value} noisy?
      - How do I look after the {value}?
  - move: ask
    fact: pay
    zh:
      - 我刚说用什么付款？
      - 付款方式我说的是哪种？
    en:
      - How did I say I'd pay?
      - Which payment method did I mention?
  - move: change
    fact: item
    from_level: 3
    zh:
      - '{value}一般能用多少年？'
      - 还有{value}，有小户型用的吗？
    en:
      - How many years should the {value} last?
      - Does the {value} come in a compact size?
  - move: ask_first
    fact: item
    zh:
      - 问得太多都乱了，我最先问的是哪样家电？
      - 我想按顺序记个清单，最开始问的是什么电器？
      - 我进来问的头一样家电是什么来着？
    en:
      - I've lost track. Which appliance did I ask about first?
      - I'm listing these in order. What was the first appliance I brought up?
      - Which appliance did I start with?
follow_ups:
  zh:
    - 旧家电能回收吗？
    - 送货上楼另收费吗？
    - 买了以后降价能补差吗？
    - 可以先买晚点再送吗？
  en:
    - Do you take away old appliances?
    - Is there a charge for carrying things upstairs?
    - Do you refund the difference if the price drops?
    - Can I buy now and have it delivered later?
