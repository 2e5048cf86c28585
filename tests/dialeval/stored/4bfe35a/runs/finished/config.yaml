system:
  type: python
  name: bot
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
concurrency: 1
timeout: 60.0
retries: 1
outage_wait: 5.0
repeats: 1
leak_probe: false
judge_concurrency: 1
judge_timeout: 60.0
judge_cache: true
rubrics: rubrics
sandbox:
  backend: process
  workers: 1
turn_discount: 0.5
weights:
  ambiguity: 1.0
  context: 2.0
  knowledge_density: 1.0
  instruction: 1.0
  robustness: 2.0
language: en
