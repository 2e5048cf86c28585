# Turns that fit any scenario. None of them changes a fact.
format: 1
interruptions:
  zh:
    - 稍等，我接个电话。
    - 等我一下，有人敲门。
    - 刚才网断了，你还在吗？
    - 不好意思，刚走开了一会儿。
    - 手机快没电了，我找下充电器。
    - 等会儿啊，水烧开了。
    - 你帮我带瓶酱油回来……啊发错人了，不好意思。
    - 先别急，我回个消息。
    - 我这边信号不太好，消息能收到吧？
    - 等下，我找支笔。
    - 外面太吵了，我换个地方。
    - 哎呀水洒了，我擦一下。
  en:
    - Hang on, I need to take a call.
    - One second, someone's at the door.
    - My connection dropped. Are you still there?
    - Sorry, I had to step away.
    - My battery's nearly dead. Let me find a charger.
    - Just a moment, the kettle's boiling.
    - Can you grab some milk on the way home... oops, wrong chat.
    - Bear with me, I have to answer a message.
    - The signal's bad here. Are my messages getting through?
    - Wait, let me find a pen.
    - It's noisy here. I'm moving somewhere quieter.
    - Ugh, I spilled my drink. Give me a second.
digressions:
  zh:
    - 话说你是真人还是机器人？
    - 最近老是睡不好，有什么办法吗？
    - 今天路上堵得要命，心情都不好了。
    - 你每天要回多少人的消息啊，不累吗？
    - 突然想起来，绿萝叶子发黄是怎么回事？
    - 讲个笑话听听吧。
    - 时间过得真快，感觉今年啥也没干。
    - 顺便问一句，衣服上的油渍怎么洗？
    - 楼上又在装修，吵得我头疼。
    - 最近剧荒，你说看点什么好？
    - 这天气忽冷忽热的，都不知道穿什么。
    - 问个题外话，盯电脑久了眼睛干怎么办？
  en:
    - By the way, are you a person or a bot?
    - I've been sleeping badly lately. Any tips?
    - The traffic today was a nightmare.
    - How many people do you talk to in a day? Don't you get tired?
    - Random question, why do houseplants drop their leaves?
    - Tell me a joke.
    - This year has flown by. I feel like I've done nothing.
    - While I think of it, how do you get grease out of a shirt?
    - The people upstairs are drilling again. My head is killing me.
    - I've run out of shows to watch. Any ideas?
    - This weather can't make up its mind.
    - Off topic, but what helps with dry eyes at a computer?
