format: 1
name: warehouse
domain: retail
role: 你是超市仓库的调度助手。 | You run the stockroom of a supermarket.
kinds:
  - noun: 商品 | products
    now: 都在库，正常销售 | all in the stockroom and on sale
    groups:
      - label: 生鲜商品 | fresh products
        names: [鲜牛奶 | milk, 草莓 | strawberries, 三文鱼 | salmon, 鸡蛋 | eggs, 菠菜 | spinach]
      - label: 常温商品 | long-life products
        names: [大米 | rice, 矿泉水 | bottled water, 饼干 | biscuits, 方便面 | noodles, 酱油 | soy sauce]
    actions:
      restock:
        does: 补货（箱） | reorder, in cases
        numbers: [20, 30, 40, 50, 60]
        orders: ["{it}{all}补{value}箱货 | put in a {value}-case order for {it}"]
      discount:
        does: 降价（百分比） | cut the price, in percent
        numbers: [10, 15, 20, 30]
        orders: ["{it}{all}降价{value}% | take {value}% off {it}", "把{it}的价格{all}下调{value}% | mark down {it} by {value}%"]
      delist:
        does: 下架 | take off sale
        orders: ["把{it}{all}下架 | take {it} off sale", "{it}{all}先下架 | pull {it} from sale"]
      stocktake:
        does: 盘点 | count the stock
        orders: ["把{it}{all}盘点一遍 | do a stock count of {it}", "{it}{all}盘一下库存 | count {it}"]
      load_truck:
        does: 装车发往分店 | load on the branch truck
        orders: ["把{it}{all}装车发往分店 | load {it} on the branch truck"]
    bulk: [discount, stocktake, delist]
    gauges:
      stock:
        label: 库存箱数 | cases in stock
        holds: 库存不到{n}箱的商品 | the products with fewer than {n} cases in stock
        below: [10, 15, 25]
        then: [restock]
        otherwise: [load_truck]
    scarce:
      action: load_truck
      limit: 车上只剩{n}个托盘位，一种商品占一个 | The truck has {n} pallet spaces left, and each product takes one
      rank: 分店缺{n}箱 | the branch is {n} cases short
      highest_first: 缺得多的先装 | the biggest shortage goes first
    ban:
      action: discount
      rule: 生鲜商品由总部统一定价，门店不能改 | Head office sets the prices of fresh products, and the shop cannot change them
readings:
  space_used:
    label: 库位占用率（%） | percent of shelf space in use
    holds: 库位占用率超过{n}% | the stockroom is more than {n}% full
    above: [70, 80, 90]
    then: [discount, load_truck]
    otherwise: [restock]
  footfall:
    label: 今天的客流人数 | today's number of shoppers
    holds: 今天客流不到{n}人 | we've had fewer than {n} shoppers today
    below: [500, 800, 1000]
    then: [discount]
    otherwise: [restock]
  truck_arrived:
    label: 分店的车是否到了 | whether the branch truck has arrived
    holds: 分店的车已经到了 | the branch truck has arrived
    then: [load_truck]
    otherwise: [stocktake]
