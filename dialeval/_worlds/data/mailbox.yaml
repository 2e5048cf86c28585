format: 1
name: mailbox
domain: workplace
role: 你是用户的邮箱助手。 | You look after the user's mailbox.
kinds:
  - noun: 邮件 | emails
    called: 「{name}」 | “{name}”
    now: 都在收件箱里，未读 | all unread in the inbox
    groups:
      - label: 客户邮件 | client emails
        names: [续约意向 | Contract renewal, 报价确认 | Quote approval, 样品反馈 | Sample feedback, 交期咨询 | Delivery dates, 验收意见 | Acceptance notes]
      - label: 内部邮件 | internal emails
        names: [团建报名 | Team outing, 报销提醒 | Expenses reminder, 周报汇总 | Weekly digest, 培训安排 | Training schedule, 预算初稿 | Draft budget]
    actions:
      archive:
        does: 归档 | archive
        orders: ["把{it}{all}归档 | archive {it}", "{it}{all}归档吧 | move {it} to the archive"]
      star:
        does: 加星标 | star
        orders: ["给{it}{all}加上星标 | star {it}", "{it}{all}标个星 | put a star on {it}"]
      mark_read:
        does: 标为已读 | mark as read
        orders: ["把{it}{all}标成已读 | mark {it} as read"]
      forward:
        does: 转发 | forward
        choices: [王敏 | Maria, 李强 | James, 赵磊 | Priya, 陈静 | Tom]
        orders: ["把{it}{all}转发给{value} | forward {it} to {value}", "{it}{all}转给{value} | send {it} on to {value}"]
      translate:
        does: 送人工翻译 | send for translation
        orders: ["把{it}{all}送去翻译 | send {it} for translation"]
    bulk: [archive, mark_read, forward]
    gauges:
      age_days:
        label: 收到了几天 | days since it arrived
        holds: 收到超过{n}天的邮件 | the emails that are more than {n} days old
        above: [7, 14, 30]
        then: [archive]
        otherwise: [star]
    scarce:
      action: translate
      limit: 本月的翻译额度只剩{n}封 | This month's translation quota has {n} emails left
      rank: 已搁置{n}天 | waiting {n} days
      highest_first: 搁置久的先翻 | the longest wait goes first
    ban:
      action: archive
      rule: 审计期间，客户邮件必须原样留在收件箱 | During the audit, client emails must stay in the inbox untouched
readings:
  storage_used:
    label: 邮箱容量已用（%） | percent of storage used
    holds: 邮箱容量用了超过{n}% | the mailbox is more than {n}% full
    above: [70, 80, 90]
    then: [archive]
    otherwise: [mark_read, star]
  unread:
    label: 所有文件夹的未读总数 | unread emails in all folders
    holds: 未读总数超过{n}封 | I have more than {n} unread emails in total
    above: [50, 100, 200]
    then: [archive, forward]
    otherwise: [star]
  away_tomorrow:
    label: 用户明天是否出差 | whether the user is away tomorrow
    holds: 我明天要出差 | I'm away tomorrow
    then: [forward]
    otherwise: [star]
