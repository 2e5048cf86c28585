format: 1
name: repairs
domain: customer_service
role: 你是家电售后的工单助手。 | You handle repair tickets for an appliance maker's support desk.
kinds:
  - noun: 工单 | tickets
    called: "{name}的工单 | {name}'s ticket"
    called_together: "{name}的工单 | the tickets for {name}"
    now: 都待处理，按客户称呼登记 | all open, listed by customer
    groups:
      - label: 保修期内的工单 | in-warranty tickets
        names: [刘女士 | Ms Carter, 周先生 | Mr Okafor, 孙阿姨 | Mrs Lind, 何先生 | Mr Patel, 林女士 | Ms Romero]
      - label: 过保的工单 | expired-warranty tickets
        names: [吴先生 | Mr Novak, 郑女士 | Ms Hughes, 马大爷 | Mr Tanaka, 高女士 | Ms Dubois, 罗先生 | Mr Walsh]
    actions:
      dispatch:
        does: 派师傅今天上门 | send a technician today
        orders: ["{it}{all}派师傅今天上门 | send a technician out today for {it}"]
      book_visit:
        does: 预约改天上门 | book a visit on another day
        choices: [周四 | Thursday, 周五 | Friday, 周六 | Saturday]
        orders: ["{it}{all}约到{value}上门 | book a {value} visit for {it}"]
      video_call:
        does: 安排视频指导 | set up a video call
        orders: ["{it}{all}安排视频指导 | set up a video call for {it}"]
      escalate:
        does: 升级给主管 | escalate to the supervisor
        orders: ["把{it}{all}升级给主管 | escalate {it}", "{it}{all}报给主管处理 | pass {it} up to the supervisor"]
      close_ticket:
        does: 关闭工单 | close
        orders: ["把{it}{all}关掉 | close {it}", "{it}{all}可以结单了 | close out {it}"]
    bulk: [close_ticket, book_visit, video_call]
    gauges:
      complaints:
        label: 客户投诉次数 | complaints made
        holds: 投诉超过{n}次的工单 | the tickets with more than {n} complaints
        above: [2, 3]
        then: [escalate, dispatch]
        otherwise: [video_call, book_visit]
    scarce:
      action: dispatch
      limit: 师傅今天只能再跑{n}家 | The technicians can make only {n} more visits today
      rank: 已等{n}天 | waiting {n} days
      highest_first: 等得久的先派 | the longest wait goes first
    ban:
      action: close_ticket
      rule: 保修期内的工单要等厂家回访，回访前不能做任何处理，目前都还没回访 | In-warranty tickets are frozen until the factory has reviewed them, and it has reviewed none
readings:
  free_technicians:
    label: 空闲师傅人数 | technicians who are free
    holds: 空闲的师傅多于{n}位 | more than {n} technicians are free
    above: [2, 3, 5]
    then: [dispatch]
    otherwise: [book_visit, video_call]
  parts_arrived:
    label: 配件是否到货 | whether the parts have arrived
    holds: 配件已经到货 | the parts have arrived
    then: [dispatch]
    otherwise: [book_visit, escalate]
  storm_warning:
    label: 是否有暴雨预警 | whether there is a storm warning
    holds: 有暴雨预警 | there's a storm warning
    then: [video_call, book_visit]
    otherwise: [dispatch]
