format: 1
name: parcel_pickup
kind: tracking
domain: customer_service
persona:
  zh: 我白天上班，家里没人。
  en: I'm at work all day and nobody's home.
goal:
  zh: 有个快递想跟你们说一下怎么送。
  en: I'd like to leave instructions for a delivery.
facts:
  place:
    zh: [[门卫室, 门卫], [菜鸟驿站, 驿站], [丰巢柜, 丰巢], [物业前台, 物业], [楼下便利店, 便利店]]
    en: [garage, greenhouse, [garden shed, shed], [parcel locker, locker], [mail room, mailroom]]
  day:
    zh: [周一, 周二, 周三, 周四, 周五, 周六]
    en: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday]
flow:
  - move: tell
    fact: place
    zh:
      - 到了放{value}就行，不用上楼。
      - 我的件直接放{value}吧。
    en:
      - Just leave it in the {value}.
      - My parcel can go in the {value}.
  - move: tell
    fact: day
    zh:
      - 麻烦{value}送过来。
      - 派送时间就{value}吧。
    en:
      - Please deliver it on {value}.
      - '{value} works for the delivery.'
  - move: mention
    fact: place
    from_level: 2
    about: [邻居, 她, neighbour, neighbor]
    zh:
      - 我邻居的件一般都放{value}，她说挺方便的。
      - 邻居也有个件，她的要放{value}，别弄混了。
    en:
      - My neighbour has her parcels left in the {value} and says it's handy.
      - My neighbour has one coming too. Hers goes in the {value}, so don't mix them up.
  - move: ask
    fact: day
    zh:
      - 我刚说的是周几送来着？
      - 派送我约的哪天？
    en:
      - Which day did I ask for again?
      - What delivery day did I give you?
  - move: mention
    fact: place
    from_level: 3
    about: [上次, 上回, last time, last month]
    zh:
      - 上次那个件被放到{value}，我找了半天。
      - 上回快递员自己放到{value}了，也没通知我。
    en:
      - Last time a parcel got left in the {value} and it took me ages to find.
      - Last month the driver used the {value} without telling me.
  - move: ask
    fact: place
    zh:
      - 那我这个件到时候去哪儿拿？
      - 跟你核对一下，我让你们把这个件放哪儿？
      - 给快递员的备注里，我这个件写放哪儿？
    en:
      - So where will I find this parcel?
      - Just checking, where did I ask you to leave this one?
      - Where will the driver's note say to put my parcel?
follow_ups:
  zh:
    - 送到以后会发短信吗？
    - 外包装破了能拒收吗？
    - 一定要本人签收吗？
    - 丢件了一般怎么赔？
  en:
    - Will I get a text when it arrives?
    - Can I refuse it if the box is damaged?
    - Does it need a signature?
    - What happens if it goes missing?
