format: 1
name: coffee_order
kind: correction
domain: customer_service
persona: {zh: 我在楼上上班。}
goal: {zh: 想点杯咖啡。}
facts:
  drink: {zh: [拿铁, [美式, 美式咖啡], 摩卡]}
flow:
  - {move: tell, fact: drink, zh: ["来杯{value}。", "要一杯{value}。"]}
  - {move: change, fact: drink, zh: "{old}不要了，换成{value}。"}
  - {move: mention, fact: drink, from_level: 2, about: 同事, zh: "我同事常喝{value}。"}
  - {move: ask, fact: drink, zh: 我点的是什么来着？}
follow_ups: {zh: [大概要等多久？, 能开发票吗？]}
