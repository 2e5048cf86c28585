# Easy tasks. Each has a `setup`, one `fact` on which the answer turns, a question (`ask`), and the same
# again in `fragments`. In a sum, {a} and {b} are drawn from [first, last, step]. In a look-up, {b} is one of the
# `keys`; {x}, {y} and {z} are the shuffled `answers`, or, where the setup shows none, they match the keys in
# order. Slashes separate the spellings of an answer.
format: 1
sums:
- {name: towel_refund, domain: customer_service, a: [12, 39, 1], operation: times, b: [2, 6, 1],
   zh: {setup: "我在你们店买的毛巾是{a}元一条", fact: "现在要退{b}条", ask: 能退我多少钱, unit: "{}元", fragments: "毛巾|{a}元一条买的|退{b}条|能退多少钱"},
   en: {setup: "The towels I bought from you were ${a} each", fact: "I want to return {b} of them", ask: how much will I get back, unit: "${}", fragments: "towels|paid ${a} each|returning {b}|refund how much"}}
- {name: coupon, domain: customer_service, a: [120, 390, 10], operation: minus, b: [15, 45, 5],
   zh: {setup: "我这个订单商品总价{a}元，包邮", fact: "我有一张{b}元的无门槛优惠券", ask: 用券后要付多少钱, unit: "{}元", fragments: "订单{a}元|包邮|有张券|减{b}元的|最后付多少"},
   en: {setup: "My order comes to ${a} with tax and shipping", fact: "I have a coupon for ${b} off", ask: how much do I pay after the coupon, unit: "${}", fragments: "order ${a} all in|got a coupon|${b} off|pay how much"}}
- {name: delivery_fee, domain: customer_service, a: [45, 98, 1], operation: plus, b: [6, 14, 1],
   zh: {setup: "我想买的台灯价格是{a}元", fact: "运费要{b}元", ask: 加上运费我要付多少钱, unit: "{}元", fragments: "那个台灯|{a}元|运费另算|{b}元|总共多少"},
   en: {setup: "The lamp I want costs ${a} with tax", fact: "delivery is ${b}", ask: how much do I pay with delivery, unit: "${}", fragments: "that lamp|${a} with tax|delivery extra|${b}|total"}}
- {name: data_left, domain: customer_service, a: [30, 80, 10], operation: minus, b: [6, 23, 1],
   zh: {setup: "我的手机套餐每月有{a}GB流量", fact: "这个月已经用了{b}GB", ask: 还剩多少流量, unit: "{}GB", fragments: "流量|套餐是{a}GB|用掉{b}GB了|还剩多少"},
   en: {setup: "My phone plan has {a} GB of data a month", fact: "I have already used {b} GB", ask: how much data do I have left, unit: "{} GB", fragments: "data|plan is {a} GB|used {b} GB|how much left"}}
- {name: top_up, domain: customer_service, a: [13, 48, 1], operation: plus, b: [50, 200, 50],
   zh: {setup: "我的会员卡余额原来是{a}元", fact: "刚才又充了{b}元", ask: 现在卡里应该有多少钱, unit: "{}元", fragments: "会员卡|原来{a}元|刚充{b}元|现在余额多少"},
   en: {setup: "My store card had a balance of ${a}", fact: "I just added ${b}", ask: what should the balance be now, unit: "${}", fragments: "store card|had ${a}|just added ${b}|balance now"}}
- {name: missing_items, domain: customer_service, a: [20, 36, 2], operation: minus, b: [11, 17, 1],
   zh: {setup: "我在你们家订了{a}个杯子", fact: "包裹里只有{b}个", ask: 你们应该给我补发几个, unit: "{}个", fragments: "杯子|订了{a}个|到手才{b}个|该补几个"},
   en: {setup: "I ordered {a} mugs from you", fact: "the parcel had only {b}", ask: how many do you still owe me, unit: "{} mugs", fragments: "mugs|ordered {a}|only {b} came|how many missing"}}
- {name: instalments, domain: finance, a: [1200, 6000, 600], operation: over, b: [3, 12, 3],
   zh: {setup: "我打算免息分期买一台{a}元的手机", fact: "分{b}期还", ask: 每期需要还多少钱, unit: "{}元", fragments: "手机{a}元|免息的|分{b}期|每期多少"},
   en: {setup: "I'm buying a ${a} laptop on interest-free credit", fact: "I will make {b} equal payments", ask: how much is each payment, unit: "${}", fragments: "laptop ${a}|zero interest|{b} equal payments|each how much"}}
- {name: savings, domain: finance, a: [300, 900, 100], operation: times, b: [4, 9, 1],
   zh: {setup: "我准备每个月存{a}元", fact: "连续存{b}个月", ask: 不算利息能存下多少钱, unit: "{}元", fragments: "存钱|每月{a}元|存{b}个月|不算利息|能有多少"},
   en: {setup: "I'm going to save ${a} a month", fact: "I will keep it up for {b} months", ask: "how much will I have, leaving out interest", unit: "${}", fragments: "saving|${a} a month|{b} months|no interest|total"}}
- {name: hotel, domain: travel, a: [120, 380, 20], operation: times, b: [2, 5, 1],
   zh: {setup: "我看中的酒店房间每晚{a}元", fact: "我们打算住{b}晚", ask: 房费总共是多少, unit: "{}元", fragments: "酒店|{a}元一晚|就一间|住{b}晚|多少钱"},
   en: {setup: "The hotel room costs ${a} a night with tax", fact: "we are staying {b} nights", ask: how much will the room cost in total, unit: "${}", fragments: "hotel room|${a} a night with tax|{b} nights|total"}}
- {name: luggage, domain: travel, a: [26, 34, 1], operation: minus, b: [15, 23, 1],
   zh: {setup: "我的行李称出来是{a}公斤", fact: "免费托运额度是{b}公斤", ask: 我超重了多少公斤, unit: "{}公斤", fragments: "行李|称了{a}公斤|免费的只有{b}公斤|超了多少"},
   en: {setup: "My suitcase weighs {a} kg", fact: "the allowance is {b} kg", ask: how many kilos over am I, unit: "{} kg", fragments: "suitcase|{a} kg|allowance {b} kg|over by how much"}}
- {name: parking, domain: travel, a: [6, 15, 1], operation: times, b: [2, 7, 1],
   zh: {setup: "这个停车场每小时收{a}元，没有免费时段", fact: "我停了{b}小时", ask: 需要交多少停车费, unit: "{}元", fragments: "停车|每小时{a}元|停了{b}小时|交多少"},
   en: {setup: "The car park charges a flat ${a} an hour", fact: "I parked for {b} hours", ask: how much do I need to pay, unit: "${}", fragments: "parking|${a} an hour|{b} hours|owe how much"}}
- {name: split_bill, domain: dining, a: [120, 720, 60], operation: over, b: [3, 6, 1],
   zh: {setup: "和朋友聚餐结账花了{a}元", fact: "我们总共{b}个人平摊", ask: 每人应该出多少钱, unit: "{}元", fragments: "聚餐|{a}元|总共{b}个人|AA|每人多少"},
   en: {setup: "Dinner came to ${a} with the tip", fact: "{b} of us are splitting it evenly", ask: how much should each person pay, unit: "${}", fragments: "dinner|${a} with tip|{b} of us|even split|each"}}
- {name: coffee_run, domain: dining, a: [7, 19, 1], operation: times, b: [3, 8, 1],
   zh: {setup: "楼下的咖啡{a}元一杯", fact: "我要给同事带{b}杯", ask: 总共需要多少钱, unit: "{}元", fragments: "咖啡|{a}元一杯|要{b}杯|多少钱"},
   en: {setup: "Sandwiches downstairs cost ${a} each", fact: "I need {b} for the team", ask: how much will that be, unit: "${}", fragments: "sandwiches|${a} each|need {b}|how much"}}
- {name: printing, domain: workplace, a: [12, 28, 1], operation: times, b: [3, 9, 1],
   zh: {setup: "会议材料每份有{a}页", fact: "我需要打印{b}份", ask: 总共要打印多少页, unit: "{}页", fragments: "材料|每份{a}页|打{b}份|总共几页"},
   en: {setup: "The handout has {a} pages", fact: "I need {b} copies", ask: how many pages is that in all, unit: "{} pages", fragments: "handout|{a} pages|{b} copies|pages in all"}}
- {name: leave, domain: workplace, a: [12, 20, 1], operation: minus, b: [2, 9, 1],
   zh: {setup: "公司今年给我{a}天年假", fact: "我已经休了{b}天", ask: 现在还剩几天, unit: "{}天", fragments: "年假|总共{a}天|休了{b}天|还剩几天"},
   en: {setup: "I get {a} days of leave this year", fact: "I have already taken {b} days", ask: how many days do I have left, unit: "{} days", fragments: "leave|{a} days a year|took {b}|how many left"}}
- {name: reading, domain: education, a: [120, 360, 60], operation: over, b: [10, 30, 5],
   zh: {setup: "老师让孩子读一本{a}页的书", fact: "我们打算每天读{b}页", ask: 需要几天读完, unit: "{}天", fragments: "孩子那本书|{a}页|每天{b}页|几天读完"},
   en: {setup: "My son has to read a book of {a} pages", fact: "he will read {b} pages a day", ask: how many days will it take, unit: "{} days", fragments: "book|{a} pages|{b} a day|how many days"}}
- {name: lessons, domain: education, a: [24, 48, 4], operation: minus, b: [5, 19, 1],
   zh: {setup: "我给孩子报了{a}节游泳课", fact: "现在已经上了{b}节", ask: 还剩多少节, unit: "{}节", fragments: "游泳课|报了{a}节|上了{b}节|还有几节"},
   en: {setup: "I paid for {a} swimming lessons", fact: "I have had {b} so far", ask: how many are left, unit: "{} lessons", fragments: "swimming|paid for {a} lessons|had {b}|how many left"}}
- {name: running, domain: health, a: [3, 8, 1], operation: times, b: [9, 16, 1],
   zh: {setup: "我每次跑步都是{a}公里", fact: "这个月已经跑了{b}次", ask: 这个月总共跑了多少公里, unit: "{}公里", fragments: "跑步|每次{a}公里|这个月{b}次|总共多少公里"},
   en: {setup: "My running route is {a} km", fact: "I have run it {b} times this month", ask: how many kilometres is that in total, unit: "{} km", fragments: "running|{a} km a go|{b} runs|total km"}}
- {name: stock, domain: retail, a: [60, 140, 5], operation: minus, b: [12, 38, 1],
   zh: {setup: "我们店早上有{a}件衬衫的库存", fact: "今天卖了{b}件", ask: 现在还剩多少件, unit: "{}件", fragments: "衬衫库存|早上{a}件|卖掉{b}件|还剩多少"},
   en: {setup: "We had {a} shirts in stock this morning", fact: "we have sold {b}", ask: how many are left now, unit: "{} shirts", fragments: "shirts|{a} this morning|sold {b}|how many left"}}
- {name: packing, domain: logistics, a: [72, 216, 24], operation: over, b: [4, 12, 2],
   zh: {setup: "我有{a}瓶果汁需要发快递", fact: "每箱装{b}瓶", ask: 总共要装多少箱, unit: "{}箱", fragments: "果汁|{a}瓶|每箱装{b}瓶|要几箱"},
   en: {setup: "I have {a} bottles of juice to ship", fact: "each box holds {b}", ask: how many boxes do I need, unit: "{} boxes", fragments: "juice|{a} bottles|{b} to a box|how many boxes"}}
- {name: cinema, domain: entertainment, a: [14, 48, 1], operation: times, b: [2, 6, 1],
   zh: {setup: "这场电影的票价是每张{a}元", fact: "我想买{b}张", ask: 总共要付多少钱, unit: "{}元", fragments: "电影票|{a}元一张|来{b}张|多少钱"},
   en: {setup: "Tickets for the show cost ${a} each with fees", fact: "I want {b} tickets", ask: how much do I pay in total, unit: "${}", fragments: "tickets|${a} each with fees|want {b}|total"}}
- {name: rent, domain: housing, a: [1500, 3200, 100], operation: plus, b: [120, 280, 20],
   zh: {setup: "我现在的房租是每月{a}元", fact: "房东说每月要涨{b}元", ask: 涨完以后月租是多少, unit: "{}元", fragments: "房租|现在每月{a}元|要涨{b}元|以后每月多少"},
   en: {setup: "My rent is ${a} a month", fact: "it is going up by ${b}", ask: what will the new monthly rent be, unit: "${}", fragments: "rent|${a} a month now|going up ${b}|new rent"}}
look_ups:
- {name: after_sales, domain: customer_service,
   zh: {setup: "你们店的公告说退货找{x}，换货找{y}，开发票找{z}", fact: "我这单是要{b}", ask: 应该联系谁, keys: [退货, 换货, 开发票], answers: [小林, 小周, 小陈, 小何], fragments: "退货找{x}|换货找{y}|开发票找{z}|我是要{b}|找谁"},
   en: {setup: "Your notice says {x} handles refunds, {y} exchanges and {z} invoices", fact: "my question is about {b}", ask: who should I contact, keys: [refunds, exchanges, invoices], answers: [Maria, Daniel, Priya, Oliver], fragments: "refunds {x}|exchanges {y}|invoices {z}|mine's about {b}|who"}}
- {name: warehouse, domain: customer_service,
   zh: {setup: "退货说明上写着衣服寄到{x}，家电寄到{y}，图书寄到{z}", fact: "我要退的是{b}", ask: 应该寄到哪个城市, keys: [衣服, 家电, 图书], answers: [杭州, 武汉, 成都, 天津, 苏州], fragments: "退货地址|衣服寄{x}|家电寄{y}|图书寄{z}|我退{b}|寄哪"},
   en: {setup: "The returns page says clothes go to {x}, appliances to {y} and books to {z}", fact: "I'm returning {b}", ask: which city should I send them to, keys: [clothes, appliances, books], answers: [Denver, Atlanta, Chicago, Dallas], fragments: "returns|clothes to {x}|appliances to {y}|books to {z}|got {b}|send where"}}
- {name: member_gift, domain: customer_service,
   zh: {setup: "你们的会员活动是银卡送{x}，金卡送{y}，钻石卡送{z}", fact: "我是{b}会员", ask: 可以领什么礼品, keys: [银卡, 金卡, 钻石卡], answers: [雨伞, 保温杯, 帆布袋, 抱枕], fragments: "银卡送{x}|金卡送{y}|钻石卡送{z}|我{b}|能领啥"},
   en: {setup: "Your offer gives Silver members a {x}, Gold members a {y} and Platinum members a {z}", fact: "I'm a {b} member", ask: which gift do I get, claim: "the {}", keys: [Silver, Gold, Platinum], answers: [mug, backpack, blanket, notebook], fragments: "Silver gets a {x}|Gold a {y}|Platinum a {z}|I'm {b}|which gift"}}
- {name: next_day, domain: customer_service,
   zh: {setup: 客服说我的快递下单后第二天就到，周末也送, fact: "我是{b}下的单", ask: 应该星期几到, keys: [周一, 周三, 周五], answers: [周二/星期二/礼拜二, 周四/星期四/礼拜四, 周六/星期六/礼拜六], fragments: "快递|说是次日达|周末也送|{b}下的单|星期几到"},
   en: {setup: "You deliver the day after an order, weekends included", fact: "I ordered on {b}", ask: which day should it arrive, keys: [Monday, Wednesday, Friday], answers: [Tuesday, Thursday, Saturday], fragments: "next-day delivery|weekends too|ordered {b}|arrives which day"}}
- {name: capital, domain: travel,
   zh: {setup: 公司安排我下个月出差, fact: "要去{b}的省会", ask: 我应该订去哪个城市的票, keys: [四川, 浙江, 湖北, 云南, 陕西], answers: [成都, 杭州, 武汉, 昆明, 西安], fragments: "出差|{b}|去省会|是哪个城市来着"},
   en: {setup: I have a work trip next month, fact: "I'm going to the capital of {b}", ask: which city should I book a ticket to, keys: [France, Japan, Italy, Spain, Egypt], answers: [Paris, Tokyo, Rome, Madrid, Cairo], fragments: "work trip|{b}|the capital|which city is that"}}
- {name: clinic, domain: health,
   zh: {setup: "医院排班表上内科是{x}，眼科是{y}，皮肤科是{z}", fact: "我想看{b}", ask: 应该挂哪位的号, keys: [内科, 眼科, 皮肤科], answers: [王医生/王大夫, 刘医生/刘大夫, 赵医生/赵大夫, 孙医生/孙大夫], fragments: "内科{x}|眼科{y}|皮肤科{z}|我看{b}|挂谁的号"},
   en: {setup: "At the clinic, {x} treats eyes, {y} skin and {z} teeth", fact: "I need help with my {b}", ask: who should I book with, keys: [eyes, skin, teeth], answers: [Dr Patel/Patel, Dr Nguyen/Nguyen, Dr Garcia/Garcia, Dr Olsen/Olsen], fragments: "eyes {x}|skin {y}|teeth {z}|it's my {b}|book who"}}
- {name: canteen, domain: dining,
   zh: {setup: "公司食堂周一供应{x}，周二供应{y}，周三供应{z}", fact: "我打算{b}去吃", ask: 那天可以吃到什么, keys: [周一, 周二, 周三], answers: [饺子, 牛肉面, 炒饭, 馄饨], fragments: "食堂|周一{x}|周二{y}|周三{z}|我{b}去|吃啥"},
   en: {setup: "The canteen serves {x} on Monday, {y} on Tuesday and {z} on Wednesday", fact: "I'm going on {b}", ask: what will they be serving, keys: [Monday, Tuesday, Wednesday], answers: [pizza, curry, lasagna, sushi], fragments: "canteen|Monday {x}|Tuesday {y}|Wednesday {z}|going {b}|what's on"}}
- {name: approver, domain: workplace,
   zh: {setup: "我们公司规定报销找{x}签字，休假找{y}，采购找{z}", fact: "我现在要申请{b}", ask: 需要找谁签字, keys: [报销, 休假, 采购], answers: [李经理, 张主管, 吴主任, 郑总监], fragments: "签字|报销找{x}|休假找{y}|采购找{z}|我要{b}|找谁"},
   en: {setup: "At work, {x} approves expenses, {y} leave and {z} purchases", fact: "my request is about {b}", ask: who needs to approve it, keys: [expenses, leave, purchases], answers: [Hannah, Marcus, Elena, Tariq], fragments: "sign-off|expenses {x}|leave {y}|purchases {z}|mine's {b}|who"}}
- {name: club, domain: education,
   zh: {setup: "学校通知说低年级学{x}，中年级学{y}，高年级学{z}", fact: "我家孩子在{b}", ask: 应该学什么, keys: [低年级, 中年级, 高年级], answers: [书法, 围棋, 陶艺, 合唱], fragments: "兴趣课|低年级{x}|中年级{y}|高年级{z}|孩子{b}|学啥"},
   en: {setup: "The school says juniors take {x}, intermediates {y} and seniors {z}", fact: "my daughter is with the {b}", ask: which class will she take, keys: [juniors, intermediates, seniors], answers: [pottery, chess, drama, robotics], fragments: "juniors {x}|intermediates {y}|seniors {z}|she's with the {b}|which class"}}
- {name: indicator, domain: smart_home,
   zh: {setup: "净化器说明书上写着正在净化亮{x}，需要换滤芯亮{y}，待机亮{z}", fact: "机器现在{b}", ask: 应该亮什么颜色的灯, keys: [正在净化, 需要换滤芯, 待机], answers: [蓝灯/蓝色, 绿灯/绿色, 黄灯/黄色, 白灯/白色], fragments: "净化器|正在净化亮{x}|需要换滤芯亮{y}|待机亮{z}|现在{b}|该亮啥灯"},
   en: {setup: "The robot vacuum's light is {x} when cleaning, {y} when charging and {z} when paused", fact: "it is {b} now", ask: what colour should the light be, keys: [cleaning, charging, paused], answers: [blue, green, yellow, white], fragments: "vacuum light|cleaning {x}|charging {y}|paused {z}|it's {b}|what colour"}}
- {name: gate, domain: entertainment,
   zh: {setup: "演唱会须知说内场票走{x}，看台票走{y}，包厢票走{z}", fact: "我买的是{b}", ask: 应该从哪个门进, keys: [内场票, 看台票, 包厢票], answers: [东门, 西门, 南门, 北门], fragments: "内场票走{x}|看台票走{y}|包厢票走{z}|我{b}|哪个门进"},
   en: {setup: "At the concert, floor tickets use the {x} gate, balcony tickets the {y} gate and box tickets the {z} gate", fact: "I have a {b} ticket", ask: which gate should I use, claim: "the {} gate", keys: [floor, balcony, box], answers: [east, west, south, north], fragments: "floor {x} gate|balcony {y}|box {z}|mine's {b}|which gate"}}
- {name: currency, domain: finance,
   zh: {setup: 我想在出国前换点当地的现金, fact: "这次去的是{b}", ask: 应该换什么货币, keys: [日本, 英国, 泰国, 法国, 韩国], answers: [日元/日币, 英镑, 泰铢, 欧元, 韩元/韩币], fragments: "出国|去{b}|想带点当地现金|换什么币"},
   en: {setup: I want some local cash before my trip, fact: "I'm going to {b}", ask: which currency do I need, claim: "the {}", keys: [Japan, India, Thailand, France, Mexico], answers: [yen, rupee/rupees, baht, euro/euros, peso/pesos], fragments: "trip|{b}|need local cash|which currency"}}
