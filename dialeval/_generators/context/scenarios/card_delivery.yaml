format: 1
name: card_delivery
kind: correction
domain: customer_service
persona:
  zh: 我的银行卡快到期了。
  en: My bank card is about to expire.
goal:
  zh: 想换张新卡，去网点自取。
  en: I'd like to pick up the new one at a branch.
facts:
  branch:
    zh: [[中山路支行, 中山路], [解放路支行, 解放路], [滨江支行, 滨江], [大学城支行, 大学城], [高新区支行, 高新区]]
    en: [Market Street, Park Avenue, Riverside, Mill Road, Harbour Square]
  notice:
    zh: [短信, 电话, [邮件, 邮箱], 微信]
    en: [[text, SMS], [phone call, phone], email, WhatsApp]
flow:
  - move: tell
    fact: branch
    zh:
      - 我去{value}取。
      - 领卡网点选{value}。
    en:
      - I'll collect it from the {value} branch.
      - Send it to the {value} branch.
  - move: tell
    fact: notice
    zh:
      - 卡到了用{value}通知我。
      - 到时候{value}告诉我一声就行。
    en:
      - Let me know by {value} when it's in.
      - Notify me by {value}, please.
  - move: change
    fact: branch
    zh:
      - '{old}那边不好停车，改到{value}吧。'
      - 等等，{value}离我单位更近，换那儿取。
    en:
      - Parking is awful at {old}. Change it to {value}.
      - Wait, {value} is closer to my office. I'll go there instead.
  - move: ask
    fact: notice
    zh:
      - 通知方式我选的哪种？
      - 我刚说怎么通知我？
    en:
      - How did I ask to be notified?
      - Which way of contacting me did I pick?
  - move: mention
    fact: branch
    from_level: 2
    about: [开户, 开的户, 当年, opened]
    zh:
      - 我当年是在{value}开的户，不影响吧？
      - 我的开户行是{value}，这个没关系吧？
    en:
      - I opened the account at {value}. That doesn't matter, does it?
      - The account was opened at {value}, if that makes any difference.
  - move: restore
    fact: branch
    from_level: 3
    zh:
      - 想起来那阵子我居家办公，网点还是用我最早选的那个吧。
      - 不折腾了，刚才改网点的事当我没说。
    en:
      - I just remembered I'm working from home then. Use the branch I picked first.
      - You know what, forget I changed the branch.
  - move: ask
    fact: branch
    zh:
      - 最后确认下，新卡我去哪个网点拿？
      - 那新卡会送到哪家支行？
      - 我存个导航，取卡是去哪儿？
    en:
      - 'One last check: which branch do I collect the card from?'
      - So which branch is the new card going to?
      - I'm saving the directions. Where do I pick up the card?
follow_ups:
  zh:
    - 换卡以后卡号会变吗？
    - 取卡要带什么证件？
    - 旧卡怎么处理？
    - 绑定的自动扣款受影响吗？
  en:
    - Will my card number change?
    - What ID do I need to bring?
    - What do I do with the old card?
    - Will my automatic payments be affected?
