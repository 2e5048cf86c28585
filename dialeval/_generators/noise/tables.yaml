# What the noise may change. Each entry is an everyday word that its context gives away, and none is a
# number, a unit or a negation. Replacements are separated by slashes.
format: 1
zh:
  homophone: {
    请问: 清问/请闻, 已经: 以经/已今, 现在: 现再/先在, 应该: 因该/应改, 需要: 须要/需药, 什么: 神么/甚么,
    怎么: 怎莫/肿么, 东西: 冬西, 快递: 快第/块递, 订单: 定单/订丹, 客服: 克服/客福, 发票: 发飘/法票,
    账户: 帐户/账护, 还剩: 还圣/还盛, 多少: 多稍/多绍, 帮我: 邦我/帮窝, 可以: 可已/克以, 知道: 知到/只道,
    时候: 时侯, 问题: 问提/文题, 地址: 地止/底址, 退货: 退或/腿货, 退款: 退宽, 运费: 运废/云费,
    会员: 汇员/会圆, 优惠: 优慧/优会, 积分: 积份/机分, 余额: 余饿/鱼额, 套餐: 套参/淘餐, 流量: 留量/流亮,
    预约: 预月/遇约, 预订: 遇订, 酒店: 酒电/久店, 房间: 房见/防间, 停车: 听车/亭车, 行李: 行里/形李,
    会议: 会意/汇议, 同事: 同是, 公司: 公丝/工司, 报销: 报消/抱销, 打印: 打应/大印, 预算: 预蒜/遇算,
    准备: 准被/准背, 打算: 打蒜/大算, 刚才: 刚材/钢才, 谢谢: 谢些/蟹蟹, 麻烦: 麻凡/马烦, 手机: 手鸡/收机,
    电话: 电画/点话, 包裹: 包果/抱裹, 商品: 商平/伤品, 价格: 价个/架格, 密码: 密马/蜜码, 医生: 医声/衣生,
    孩子: 孩纸, 老师: 老诗/老狮, 窗口: 窗扣/创口, 城市: 成市/程市, 出差: 出拆/初差, 朋友: 盆友/朋有,
    我们: 我门/窝们, 你们: 你门/泥们, 哪个: 哪各, 哪里: 哪理, 选择: 选则, 联系: 连系/联细, 负责: 付责/负则,
    告诉: 告速/高诉, 查询: 查寻/茶询, 规定: 规订/归定, 结账: 结帐/节账, 衣服: 衣福/依服, 申请: 申清/身请}
  input_method: {
    请问: qingwen/请wen, 多少: duoshao/多shao, 什么: shenme/什me, 怎么: zenme/怎me, 现在: xianzai/现zai,
    已经: yijing/已jing, 应该: yinggai/应gai, 需要: xuyao/需yao, 可以: keyi/可yi, 我们: 我men, 你们: 你men,
    订单: dingdan/订dan, 快递: kuaidi/快di, 还剩: 还sheng, 帮我: bang我, 哪个: 哪ge, 哪里: 哪li, 东西: dongxi,
    打算: 打suan, 准备: 准bei, 会员: 会yuan, 公司: gongsi, 孩子: 孩zi, 我要: 我yao, 我想: 我xiang, 我买: 我mai,
    客服: kefu, 谢谢: xiexie, 知道: zhidao, 问题: wenti, 刚才: 刚cai, 我是: 我shi, 能退: 能tui, 要付: 要fu}
  mixed_language: {
    订单: order, 会议: meeting, 酒店: hotel, 房间: room, 预算: budget, 客服: customer service, 手机: phone,
    账户: account, 会员: member, 优惠券: coupon, 地址: address, 密码: password, 邮件: email, 项目: project,
    团队: team, 同事: colleague, 朋友: friend, 公司: company, 取消: cancel, 确认: confirm, 谢谢: thanks,
    咖啡: coffee, 蛋糕: cake, 城市: city, 价格: price, 包裹: package, 客户: client, 报告: report,
    需要: need, 已经: already, 联系: contact, 电影: movie, 医生: doctor, 老师: teacher}
  # Characters with one traditional form in these uses, and rare in names.
  traditional: {
    这: 這, 们: 們, 吗: 嗎, 请: 請, 问: 問, 还: 還, 钱: 錢, 买: 買, 卖: 賣, 给: 給, 说: 說, 对: 對, 么: 麼,
    该: 該, 现: 現, 经: 經, 会: 會, 员: 員, 订: 訂, 费: 費, 货: 貨, 递: 遞, 帮: 幫, 务: 務, 询: 詢, 车: 車,
    电: 電, 话: 話, 间: 間, 预: 預, 约: 約, 账: 賬, 额: 額, 价: 價, 优: 優, 换: 換, 码: 碼, 题: 題, 几: 幾,
    点: 點, 过: 過, 让: 讓, 从: 從, 样: 樣, 为: 為, 应: 應, 总: 總, 议: 議, 报: 報, 销: 銷, 选: 選, 择: 擇,
    责: 責, 负: 負, 号: 號, 楼: 樓, 儿: 兒, 饭: 飯, 书: 書, 机: 機, 开: 開, 个: 個, 办: 辦, 刚: 剛, 备: 備}
  # Patterns of words that the sentence can do without.
  function_word:
    - (?<=[我你您他她们])的(?=[一-鿿])(?![确士话是])
    - (?<=[买订点用花看住选带存收充])了(?=[0-9一-鿿])(?![解结])
    - (?<=[一-鿿])[呢啊呀](?=[，。？！]|$)
    - (?<![^，。？！])请问(?=[一-鿿])
    - (?<![^，。？！])我(?=[想要买订]|打算|准备)
  filler: [嗯…, 那个，, 就是说，, 呃，, 怎么说呢，, 额，, 然后吧，, 那啥，, 你看啊，, 就是那个，, 嗯嗯，, emmm，]
  foreign_filler: [hello，, well，, by the way，, you know，, anyway，, excuse me，]
en:
  homophone: {
    there: their, their: there, your: you're, buy: by, bought: baught, would: wood, which: witch, know: knoe,
    whole: hole, write: wright, through: threw, need: knead, great: grate, where: wear, mail: male, meet: meat,
    course: coarse, flour: flower, seats: seets, should: shud, what: wat, does: duz, please: pleez, have: hav}
  input_method: {
    the: teh/hte, and: adn/nad, how: hwo/hoe, much: mcuh/muxh, many: mnay/mamy, have: ahve/hvae, want: wnat/wamt,
    which: whcih/whihc, what: waht/whta, should: shoudl/shuold, with: wiht/wtih, order: ordr/oredr, cost: cots,
    costs: cotss/csots, need: nede/nees, will: wil/wlil, please: plase/pelase, account: acount/accuont,
    already: alredy/alraedy, people: poeple/peopel, because: becuase, refund: refnud/refudn, this: tihs/thsi,
    that: taht/thta, your: yuor, just: jsut, going: goign, delivery: delivry, booking: bookign, does: deos,
    about: abuot, would: woudl, could: coudl, receive: recieve, address: adress, tomorrow: tomorow}
  mixed_language: {please: 请, thanks: 谢谢, hello: 你好, hi: 你好, sorry: 不好意思, okay: 好的}
  traditional: {}
  function_word:
    - '\b[Tt]he (?=[a-z])'
    - '\b[Pp]lease '
    - '(?<= )do (?=(?:I|we) )'
    - '(?<=\bI)''m(?= [a-z]+ing\b)'
  filler: ['um, ', 'uh, ', 'like, ', 'you know, ', 'yeah, ', 'well, ', 'hmm... ', 'basically, ', 'okay, ', 'erm, ']
  foreign_filler: ['那个, ', '嗯, ', '就是, ', '哎呀, ', '怎么说呢, ']
emoji: [😊, 🙏, 🤔, 👀, 🙂, 😅, ✨, 🌸, 😄, 🙋]
