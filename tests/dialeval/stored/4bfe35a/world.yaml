format: 1
name: flat
domain: smart_home
role: 你是家里的智能管家。 | You are the assistant of a smart home.
kinds:
  - noun: 灯 | lights
    now: 现在都开着 | all on
    groups:
      - label: 楼上的灯 | upstairs lights
        names: [主卧灯 | bedroom light, 书房灯 | study light, 儿童房灯 | nursery light, 阁楼灯 | attic light]
      - label: 楼下的灯 | downstairs lights
        names: [客厅灯 | lounge light, 厨房灯 | kitchen light, 玄关灯 | hall light, 餐厅灯 | dining room light]
    actions:
      turn_off:
        does: 关灯 | turn a light off
        orders: ["把{it}{all}关了 | turn off {it}", "{it}{all}关掉 | switch off {it}"]
      set_brightness:
        does: 调亮度（百分比） | set the brightness in percent
        numbers: [20, 30, 40, 50]
        orders: ["把{it}的亮度{all}调到{value}% | dim {it} to {value}%", "{it}{all}调暗到{value}% | set {it} to {value}% brightness"]
    bulk: [turn_off, set_brightness]
    gauges:
      hours_on:
        label: 已经亮了几小时 | hours it has been on
        holds: 亮了超过{n}小时的灯 | the lights that have been on for more than {n} hours
        above: [3, 4, 6]
        then: [turn_off]
    ban:
      action: turn_off
      rule: 奶奶这几天住楼上，楼上的灯整晚都要保持原样 | Grandma is staying upstairs, so the upstairs lights stay as they are all night
  - noun: 电器 | appliances
    now: 现在都没开 | all off
    groups:
      - label: 清洁电器 | cleaning appliances
        names: [洗衣机 | washing machine, 洗碗机 | dishwasher, 烘干机 | dryer, 扫地机器人 | robot vacuum]
      - label: 做饭的电器 | cooking appliances
        names: [烤箱 | oven, 电饭煲 | rice cooker, 空气炸锅 | air fryer, 电炖锅 | slow cooker]
    actions:
      start:
        does: 启动电器 | start an appliance
        orders: ["把{it}{all}打开 | start {it}", "{it}{all}现在就启动 | turn on {it}"]
      start_later:
        does: 预约几小时后启动 | start an appliance after so many hours
        numbers: [2, 3, 4, 5]
        orders: ["{it}{all}预约{value}小时后启动 | set {it} to start in {value} hours"]
    scarce:
      action: start
      limit: 家里的线路最多同时带{n}台电器 | The wiring can run at most {n} appliances at once
      rank: 优先级{n} | priority {n}
      highest_first: 优先级数字大的先开 | a higher priority number goes first
readings:
  daylight:
    label: 室外光照（勒克斯） | daylight in lux
    holds: 室外光照超过{n}勒克斯 | daylight is above {n} lux
    above: [300, 500, 800]
    then: [turn_off]
    otherwise: [set_brightness]
  nobody_home:
    label: 家里是否没人 | whether nobody is home
    holds: 家里没人 | nobody is home
    then: [turn_off]
    otherwise: [set_brightness]
  off_peak:
    label: 现在是否为低谷电价 | whether electricity is off-peak
    holds: 现在是低谷电价 | electricity is off-peak right now
    then: [start]
    otherwise: [start_later]
  battery:
    label: 储能电池电量（%） | home battery charge in percent
    holds: 储能电池的电量高于{n}% | the home battery is above {n}%
    above: [40, 60, 80]
    then: [start]
    otherwise: [start_later]
