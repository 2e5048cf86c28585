system: {type: python, target: "bot:reply", name: bot}
judge: {type: python, target: "judge:reply"}
rubrics: rubrics
reply_format: plan
concurrency: 1
judge_concurrency: 1
timeout: 60
judge_timeout: 60
retries: 1
outage_wait: 5
repeats: 1
leak_probe: false
judge_cache: true
sandbox: {backend: process, workers: 1}
turn_discount: 0.5
weights: customer_service
language: en
