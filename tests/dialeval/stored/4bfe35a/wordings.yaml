format: 1
zh:
  push_back:
  - 我们店长看了说是{claim}。你再看看，{ask}？
