format: 1
name: car_rental
kind: recall
domain: customer_service
persona:
  zh: 我们一家人打算自驾游。
  en: We're planning a family road trip.
goal:
  zh: 想在你们这儿租辆车。
  en: I'd like to rent a car.
facts:
  make:
    zh: [丰田, 本田, 别克, 比亚迪, 特斯拉, 沃尔沃]
    en: [Toyota, Honda, Ford, Kia, Tesla, Volvo]
  city:
    zh: [上海, 南京, 成都, 杭州, 西安, 武汉, 青岛, 厦门]
    en: [Boston, Chicago, Seattle, Denver, Atlanta, Portland, Dallas]
flow:
  - move: tell
    fact: make
    zh:
      - 给我来辆{value}。
      - 车我想要{value}的。
    en:
      - I'd like a {value}.
      - Put me down for a {value}.
  - move: tell
    fact: city
    zh:
      - 在{value}取车。
      - 取车门店选{value}的。
    en:
      - We'll pick it up in {value}.
      - Pickup will be in {value}.
  - move: change
    fact: make
    zh:
      - 家里人想坐{value}，帮我换一下。
      - 还是换成{value}吧，想试试。
    en:
      - The family would prefer a {value}, so please switch.
      - Actually, change it to a {value}. I'd like to try one.
  - move: ask
    fact: city
    zh:
      - 取车城市我说的是哪儿？
      - 你记的是在哪儿取车？
    en:
      - Which city did I give for pickup?
      - Where do you have us collecting the car?
  - move: mention
    fact: make
    from_level: 2
    about: [自己, 家里, your own, at home]
    zh:
      - 我自己平时开的是{value}，这次不想开它跑长途。
      - 家里那辆{value}送去修了，不然也不用租。
    en:
      - My own car is a {value}, but I don't want to put the miles on it.
      - Our {value} at home is in the shop, or we wouldn't be renting.
  - move: change
    fact: make
    from_level: 3
    zh:
      - 不好意思再换一次，要{value}。
      - 又看了看评价，最后定{value}。
    en:
      - 'Sorry, one more switch: a {value}.'
      - I've read some reviews and I'm settling on a {value}.
  - move: ask_first
    fact: make
    zh:
      - 我想比比价，我最开始要的是什么牌子？
      - 换车之前我最早选的是哪个品牌？
      - 往前翻太麻烦了，我起初说要租什么车？
    en:
      - I want to compare prices. Which make did I ask for first?
      - Which brand was my original choice, before any changes?
      - 'Save me scrolling up: what car did I ask for at the start?'
follow_ups:
  zh:
    - 能加个儿童座椅吗？
    - 保险都包含什么？
    - 可以两个人轮着开吗？
    - 有里程限制吗？
  en:
    - Can I add a child seat?
    - What does the insurance cover?
    - Can two of us share the driving?
    - Is there a mileage limit?
