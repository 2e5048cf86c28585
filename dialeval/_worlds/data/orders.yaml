format: 1
name: orders
domain: customer_service
role: 你是网店客服的订单助手。 | You work the order queue for an online shop's support team.
kinds:
  - noun: 订单 | orders
    called: 订单{name} | order {name}
    called_together: 订单{name} | orders {name}
    now: 都已付款，还没发货 | all paid and not yet shipped
    groups:
      - label: 会员订单 | member orders
        names: ["V####", "V####", "V####"]
      - label: 散客订单 | guest orders
        names: ["D####", "D####", "D####"]
    actions:
      ship:
        does: 普通发货 | ship by standard post
        orders: ["{it}{all}正常发货 | ship {it} as normal", "把{it}{all}按普通件发出去 | send {it} by standard post"]
      ship_express:
        does: 加急发货 | ship by express
        orders: ["{it}{all}加急发货 | ship {it} by express", "把{it}{all}走加急发出去 | send {it} express"]
      hold:
        does: 暂缓发货 | put on hold
        orders: ["{it}{all}设成暂缓发货 | put {it} on hold"]
      refund:
        does: 取消并退款 | cancel and refund
        orders: ["把{it}{all}取消退款 | cancel and refund {it}", "{it}{all}直接退款 | refund {it}"]
      send_coupon:
        does: 补偿优惠券（元） | send a coupon, in dollars
        numbers: [5, 10, 20, 30]
        orders: ["给{it}{all}补一张{value}元的券 | send a ${value} coupon for {it}"]
    bulk: [ship, hold, refund]
    gauges:
      hours_since_payment:
        label: 付款后过了几小时 | hours since payment
        holds: 付款超过{n}小时的订单 | the orders paid more than {n} hours ago
        above: [24, 48, 72]
        then: [ship_express, send_coupon]
        otherwise: [ship]
    scarce:
      action: ship_express
      limit: 今天的加急名额只剩{n}个 | Only {n} express slots are left today
      rank: 客户催过{n}次 | chased {n} times
      highest_first: 催得多的优先 | the most chased goes first
    ban:
      action: refund
      rule: 会员订单只能由专属客服处理，你不能动 | Member orders are handled by their account managers only, never by you
readings:
  backlog:
    label: 仓库积压单数 | parcels in the warehouse backlog
    holds: 仓库积压超过{n}单 | the warehouse backlog is over {n} parcels
    above: [200, 300, 500]
    then: [hold, send_coupon]
    otherwise: [ship]
  courier_suspended:
    label: 快递是否停运 | whether the courier has suspended service
    holds: 快递停运了 | the courier has suspended service
    then: [hold, refund, send_coupon]
    otherwise: [ship, ship_express]
  express_fee:
    label: 今天的加急运费（元） | today's express fee in dollars
    holds: 今天加急运费低于{n}元 | today's express fee is under ${n}
    below: [15, 20, 25]
    then: [ship_express]
    otherwise: [ship]
