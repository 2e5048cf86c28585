format: 1
name: calendar
domain: workplace
role: 你是用户的日程助手。 | You manage the user's calendar.
kinds:
  - noun: 会议 | meetings
    now: 都排在明天 | all set for tomorrow
    groups:
      - label: 对外的会 | external meetings
        names: [客户答谢会 | client briefing, 供应商洽谈 | supplier talk, 投资人沟通会 | investor update, 产品演示会 | product demo]
      - label: 内部的会 | internal meetings
        names: [部门例会 | team sync, 需求评审 | design review, 项目复盘 | retrospective, 预算讨论会 | budget session]
    actions:
      cancel:
        does: 取消 | cancel
        orders: ["把{it}{all}取消 | cancel {it}", "{it}{all}不开了，取消掉 | call off {it}"]
      postpone:
        does: 改期 | move to another day
        choices: [下周一 | next Monday, 下周二 | next Tuesday, 下周四 | next Thursday]
        orders: ["把{it}{all}挪到{value} | move {it} to {value}", "{it}{all}推到{value} | push {it} back to {value}"]
      go_online:
        does: 改为线上 | move online
        orders: ["{it}{all}改成线上 | move {it} online", "把{it}{all}改到线上开 | switch {it} to video"]
      set_reminder:
        does: 设提醒（提前几分钟） | set a reminder, in minutes before
        numbers: [10, 15, 20, 30]
        orders: ["{it}{all}提前{value}分钟提醒我 | remind me {value} minutes before {it}"]
      book_room:
        does: 订大会议室 | book the boardroom
        orders: ["给{it}{all}订上大会议室 | book the boardroom for {it}"]
    bulk: [cancel, postpone, go_online]
    gauges:
      accepted:
        label: 已确认参加的人数 | people who have accepted
        holds: 确认参加的不到{n}人的会议 | the meetings that fewer than {n} people have accepted
        below: [3, 4, 5]
        then: [cancel, postpone]
        otherwise: [book_room]
    scarce:
      action: book_room
      limit: 大会议室明天只能再排{n}场 | The boardroom can take only {n} more meetings tomorrow
      rank: "{n}人参加 | {n} people"
      highest_first: 人多的优先 | the larger meeting goes first
    ban:
      action: postpone
      rule: 对外的会一经约定就不能改动 | External meetings cannot be changed once they are agreed
readings:
  flight_delay:
    label: 用户的航班延误分钟数 | minutes that the user's flight is delayed
    holds: 我的航班延误超过{n}分钟 | my flight is delayed by more than {n} minutes
    above: [60, 90, 120]
    then: [postpone, cancel, go_online]
    otherwise: [set_reminder, book_room]
  snow_forecast:
    label: 明天是否有雪 | whether snow is forecast tomorrow
    holds: 明天预报有雪 | snow is forecast for tomorrow
    then: [go_online, postpone]
    otherwise: [book_room]
  director_away:
    label: 总监明天是否请假 | whether the director is off tomorrow
    holds: 总监明天请假 | the director is off tomorrow
    then: [postpone, cancel]
    otherwise: [book_room, set_reminder]
