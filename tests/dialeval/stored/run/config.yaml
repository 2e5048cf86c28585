system:
  type: python
  name: ''
  target: bot:reply
  takes: messages
  import_timeout: 300.0
judge:
- type: python
  name: ''
  target: judge:reply
  takes: messages
  import_timeout: 300.0
reply_format: plan
concurrency: 4
timeout: 15.0
retries: 2
outage_wait: 20.0
repeats: 1
leak_probe: true
judge_concurrency: 4
judge_timeout: 120.0
judge_cache: true
turn_discount: 0.5
weights:
  ambiguity: 1.0
  context: 1.0
  knowledge_density: 1.0
  instruction: 1.0
  robustness: 1.0
language: zh
