# Every text is a pair: Chinese, English. A measure is [name, unit, lowest value, highest value].
format: 1
names:
  brands: [[星河, Altair], [云帆, Borealis], [青禾, Cobalt], [瑞丰, Dunmore], [蓝湾, Elmwood], [恒川, Foxglove],
    [锦程, Granite], [沐阳, Halcyon], [远拓, Ironwood], [博岳, Juniper], [晨曦, Kestrel], [海纳, Larkspur],
    [卓信, Meridian], [安澜, Nimbus], [骏驰, Orchid], [鸿图, Pinnacle], [嘉木, Quartz], [朗润, Redfern]]
  people: [[王芳, Alice], [李娜, Bruno], [张磊, Carmen], [刘洋, Deepak], [陈静, Elena], [杨帆, Farid],
    [赵敏, Gwen], [黄涛, Hiro], [周婷, Ingrid], [吴昊, Jamal], [徐蕾, Keiko], [孙鹏, Lucas],
    [马骏, Marta], [朱琳, Nadia], [胡斌, Oscar], [郭倩, Priya], [何俊, Quentin], [罗丹, Rosa]]
  places: [[滨江, Ashford], [望湖, Brookside], [金桥, Clifton], [梧桐, Dalton], [青石, Eastgate], [长宁, Fairview],
    [枫林, Glenwood], [白塔, Hillcrest], [柳湾, Kingsley], [龙泉, Lakeside], [银杏, Milton], [双井, Newport],
    [桃源, Oakdale], [凤鸣, Preston], [石门, Riverton], [竹溪, Stanton], [红梅, Thornbury], [松岭, Weston]]
periods:
  years: [[2021年, "2021"], [2022年, "2022"], [2023年, "2023"], [2024年, "2024"]]
  quarters: [[一季度, Q1], [二季度, Q2], [三季度, Q3], [四季度, Q4]]
  spring: [[3月, March], [4月, April], [5月, May], [6月, June]]
  autumn: [[8月, August], [9月, September], [10月, October], [11月, November]]
themes:
  - id: agents
    domain: customer_service
    rows: {one: [客服, agent], many: agents, counter: 位, names: people, pattern: ["{}", "{}"]}
    occasions: [[我在做客服团队的绩效复盘。, I'm reviewing our support team.], [主管催我交客服评优的材料。, My manager wants the support figures today.]]
    category: {name: [接待渠道, channel], values: [[电话, phone], [在线, chat], [邮件, email]]}
    year: [入职年份, hiring year]
    measures: [[[平均响应时长, response time], [秒, seconds], 15, 95], [[质检得分, quality score], [分, points], 62, 99]]
    flow: [[结单量, ticket volume], [单, tickets], 120, 480]
    periods: spring
    link: {name: [所在班组, team], values: [[售前组, Presales], [售后组, Returns], [投诉组, Complaints], [会员组, Loyalty]]}
    linked: [[人数, size], [人, people], 12, 68]
    rate: [[每单提成, bonus per ticket], [元, dollars], 2, 9]
    product: [提成, bonus]
  - id: repair_centres
    domain: customer_service
    rows: {one: [网点, repair center], many: repair centers, counter: 个, names: places, pattern: ["{}网点", "{}"]}
    occasions: [[售后这边要核一下各网点的情况。, We're auditing our after-sales network.], [下午售后例会要用几个数。, I need this for the after-sales meeting.]]
    category: {name: [主修品类, specialty], values: [[空调, heating], [冰箱, fridges], [洗衣机, washers]]}
    year: [签约年份, contract year]
    measures: [[[上门等待时长, call-out wait], [小时, hours], 6, 72], [[投诉量, complaint count], [次, complaints], 3, 58]]
    flow: [[维修量, repair volume], [台, repairs], 60, 390]
    periods: quarters
    link: {name: [所属大区, region], values: [[华东, East], [华南, South], [华北, North], [西南, West]]}
    linked: [[配件到货时间, parts lead time], [小时, hours], 12, 96]
    rate: [[每台补贴, allowance per repair], [元, dollars], 5, 15]
    product: [维修补贴, allowance]
  - id: companies
    domain: finance
    rows: {one: [公司, company], many: companies, counter: 家, names: brands, pattern: ["{}科技", "{}"]}
    occasions: [[我在筛投资标的。, I'm screening investment targets.], [这是尽调时整理的数据。, These figures are from our due diligence.]]
    category: {name: [行业, sector], values: [[医疗, health], [新能源, energy], [软件, software]]}
    year: [成立年份, founding year]
    measures: [[[员工数, headcount], [人, people], 40, 680], [[负债率, debt ratio], ["%", "%"], 18, 82]]
    flow: [[出货量, shipment volume], [台, units], 150, 920]
    periods: years
    link: {name: [所在园区, business park], values: [[高新园, Tech Park], [临港园, Harbor Park], [科创园, Science Park], [空港园, Airport Park]]}
    linked: [[每平方米月租, rent per square meter], [元, dollars], 35, 160]
    rate: [[每台奖励, grant per unit], [元, dollars], 10, 30]
    product: [园区奖励, grant]
  - id: listed_firms
    domain: finance
    rows: {one: [企业, firm], many: firms, counter: 家, names: brands, pattern: ["{}股份", "{}"]}
    occasions: [[我在写一份行业研究报告。, I'm writing an industry report.], [领导让我看看这批授信客户。, I've been asked to look over these borrowers.]]
    category: {name: [主营业务, main business], values: [[化工, chemicals], [建材, cement], [造纸, paper]]}
    year: [上市年份, listing year]
    measures: [[[年营收, annual revenue], [亿元, million dollars], 12, 96], [[毛利率, gross margin], ["%", "%"], 8, 54]]
    flow: [[排污量, waste output], [吨, tons], 80, 640]
    periods: quarters
    link: {name: [所在省份, state], values: [[江苏, Ohio], [山东, Texas], [湖北, Oregon], [四川, Nevada]]}
    linked: [[环保抽查次数, inspection count], [次, inspections], 10, 70]
    rate: [[每吨排污费, levy per ton], [元, dollars], 8, 25]
    product: [排污费, levy]
  - id: stores
    domain: retail
    rows: {one: [门店, store], many: stores, counter: 家, names: places, pattern: ["{}店", "{}"]}
    occasions: [[我们打算调整一批门店。, We're planning changes to some stores.], [区域经理要看门店的经营情况。, The area manager has asked about our stores.]]
    category: {name: [店型, format], values: [[社区店, neighborhood], [商场店, mall], [街边店, high street]]}
    year: [开业年份, opening year]
    measures: [[[面积, floor area], [平方米, square meters], 60, 420], [[客单价, basket value], [元, dollars], 25, 140]]
    flow: [[外送单量, delivery volume], [单, orders], 110, 760]
    periods: autumn
    link: {name: [合作配送商, courier], values: [[迅达, Swift], [捷运, Arrow], [飞驰, Comet], [易送, Dash]]}
    linked: [[平均送达时长, delivery time], [分钟, minutes], 20, 65]
    rate: [[每单运费, fee per order], [元, dollars], 3, 9]
    product: [配送费, delivery cost]
  - id: hotels
    domain: travel
    rows: {one: [酒店, hotel], many: hotels, counter: 家, names: brands, pattern: ["{}酒店", "{}"]}
    occasions: [[公司要重新签协议酒店。, We're renewing our corporate hotel deals.], [我在整理差旅住宿的数据。, I'm going through our travel bookings.]]
    category: {name: [档次, class], values: [[经济型, budget], [舒适型, midscale], [高档型, upscale]]}
    year: [装修年份, renovation year]
    measures: [[[房价, room price], [元, dollars], 160, 680], [[到地铁站的距离, distance to the metro], [米, meters], 100, 1500]]
    flow: [[预订量, booking volume], [单, bookings], 30, 260]
    periods: quarters
    link: {name: [签约平台, booking platform], values: [[畅游, Roamly], [悦行, Tripwell], [乐途, Stayfinder], [易住, Bookado]]}
    linked: [[结算周期, payment term], [天, days], 10, 75]
    rate: [[每单返现, rebate per booking], [元, dollars], 6, 20]
    product: [返现, rebate]
  - id: restaurants
    domain: dining
    rows: {one: [餐厅, restaurant], many: restaurants, counter: 家, names: places, pattern: ["{}小馆", "{}"]}
    occasions: [[我在给团购活动挑商家。, I'm picking restaurants for a promotion.], [月底要和商家对账了。, It's time to settle up with our restaurants.]]
    category: {name: [菜系, cuisine], values: [[川菜, Thai], [粤菜, Italian], [湘菜, Mexican]]}
    year: [入驻年份, sign-up year]
    measures: [[[人均消费, spend per head], [元, dollars], 35, 180], [[座位数, seat count], [个, seats], 24, 160]]
    flow: [[团购券核销量, voucher volume], [张, vouchers], 70, 560]
    periods: spring
    link: {name: [所在商圈, district], values: [[老城, Old Town], [大学城, Campus], [火车站, Station], [会展, Expo]]}
    linked: [[停车位数量, parking capacity], [个, spaces], 150, 900]
    rate: [[每张券佣金, commission per voucher], [元, dollars], 2, 12]
    product: [佣金, commission]
  - id: drivers
    domain: logistics
    rows: {one: [司机, driver], many: drivers, counter: 位, names: people, pattern: ["{}", "{}"]}
    occasions: [[车队要排下一阶段的任务。, We're drawing up the next fleet roster.], [财务让我核对司机的出车记录。, Accounts asked me to check the drivers' logs.]]
    category: {name: [车型, vehicle], values: [[厢货, van], [冷藏车, reefer], [平板车, flatbed]]}
    year: [领证年份, license year]
    measures: [[[年龄, age], [岁, years], 36, 59], [[准点率, on-time rate], ["%", "%"], 70, 99]]
    flow: [[出车量, trip count], [趟, trips], 18, 96]
    periods: autumn
    link: {name: [所跑线路, route], values: [[沪杭线, Coast], [广深线, Valley], [京津线, Ridge], [成渝线, Border]]}
    linked: [[单程里程, length], [公里, km], 110, 340]
    rate: [[每趟津贴, allowance per trip], [元, dollars], 20, 45]
    product: [出车津贴, allowance]
  - id: tutors
    domain: education
    rows: {one: [老师, tutor], many: tutors, counter: 位, names: people, pattern: ["{}", "{}"]}
    occasions: [[教务处在排下学期的课。, We're planning next term's classes.], [我在统计老师们的工作量。, I'm tallying our tutors' workloads.]]
    category: {name: [科目, subject], values: [[钢琴, piano], [书法, drawing], [编程, coding]]}
    year: [入职年份, hiring year]
    measures: [[[学员数, student count], [人, students], 14, 88], [[续报率, renewal rate], ["%", "%"], 45, 96]]
    flow: [[课时量, lesson count], [节, lessons], 22, 98]
    periods: spring
    link: {name: [所在校区, campus], values: [[东校区, East], [西校区, West], [南校区, South], [北校区, North]]}
    linked: [[教室数量, classroom count], [间, rooms], 6, 48]
    rate: [[每节课补助, supplement per lesson], [元, dollars], 10, 35]
    product: [课时补助, supplement]
  - id: farms
    domain: agriculture
    rows: {one: [果园, orchard], many: orchards, counter: 个, names: places, pattern: ["{}果园", "{}"]}
    occasions: [[合作社要定明年的收购计划。, The co-op is planning next year's purchases.], [我在帮合作社整理台账。, I'm sorting out the co-op's records.]]
    category: {name: [主栽品种, main crop], values: [[苹果, apples], [梨, pears], [猕猴桃, plums]]}
    year: [建园年份, planting year]
    measures: [[[种植面积, area], [亩, acres], 40, 360], [[优果率, top-grade share], ["%", "%"], 48, 94]]
    flow: [[产量, harvest], [吨, tons], 45, 380]
    periods: years
    link: {name: [对接冷库, cold store], values: [[城东库, Polar], [城西库, Glacier], [港口库, Tundra], [站前库, Arctic]]}
    linked: [[库容, capacity], [吨, tons], 1500, 6000]
    rate: [[每吨装卸费, handling fee per ton], [元, dollars], 12, 30]
    product: [装卸费, handling cost]
  - id: clinics
    domain: health
    rows: {one: [诊所, clinic], many: clinics, counter: 家, names: brands, pattern: ["{}诊所", "{}"]}
    occasions: [[我们在评估合作的诊所。, We're assessing our partner clinics.], [年度总结里要写诊所的情况。, This is for the clinics' annual review.]]
    category: {name: [特色科室, specialty], values: [[口腔, dental], [儿科, pediatrics], [眼科, eye care]]}
    year: [开诊年份, opening year]
    measures: [[[医护人数, staff count], [人, people], 6, 52], [[候诊时长, waiting time], [分钟, minutes], 8, 64]]
    flow: [[接诊量, visit count], [次, visits], 210, 940]
    periods: quarters
    link: {name: [合作保险公司, insurer], values: [[康宁, Aegis], [惠民, Beacon], [福佑, Crest], [颐和, Haven]]}
    linked: [[理赔周期, claim turnaround], [天, days], 5, 45]
    rate: [[每次接诊补贴, subsidy per visit], [元, dollars], 4, 15]
    product: [接诊补贴, subsidy]
  - id: suppliers
    domain: workplace
    rows: {one: [供应商, supplier], many: suppliers, counter: 家, names: brands, pattern: ["{}商贸", "{}"]}
    occasions: [[采购部要做供应商年审。, Purchasing is doing its supplier review.], [我在准备下一轮招标。, I'm preparing the next tender.]]
    category: {name: [供货品类, product line], values: [[文具, stationery], [耗材, toner], [清洁用品, cleaning]]}
    year: [首次合作年份, first contract year]
    measures: [[[交货周期, lead time], [天, days], 3, 42], [[验收合格率, acceptance rate], ["%", "%"], 72, 99]]
    flow: [[供货量, order volume], [箱, boxes], 50, 470]
    periods: autumn
    link: {name: [收货仓库, warehouse], values: [[总部仓, Central], [城郊仓, Suburban], [保税仓, Bonded], [厂区仓, Factory]]}
    linked: [[货架数量, rack count], [个, racks], 40, 260]
    rate: [[每箱入库费, intake fee per box], [元, dollars], 2, 9]
    product: [入库费, intake cost]
