# The system to test. This is the built-in demo; put one of the forms below in its place.
system: {type: demo}

# system: {type: python, target: "my_bot:reply"}   # reply(messages) -> str, in my_bot.py beside this file
# system: {type: command, command: "python3 my_bot.py"}   # JSON on stdin, the reply on stdout
# system: {type: openai, base_url: "http://127.0.0.1:8000/v1", model: my-model, api_key_env: MY_API_KEY}
# system: {type: dify, base_url: "http://127.0.0.1/v1", api_key_env: DIFY_KEY}   # or coze, fastgpt or rasa
# system:
#   type: http
#   url: http://127.0.0.1:8000/chat
#   headers: {Authorization: "Bearer ${MY_TOKEN}"}
#   request: {query: "{{message}}", session_id: "{{session_id}}"}
#   reply_path: data.answer

# Without a judge, only answers that a rule can check are scored. It takes the same forms, or a list of them.
# judge: {type: openai, base_url: "http://127.0.0.1:8001/v1", model: my-judge}
rubrics: rubrics     # the folder of the judge's prompts
# calibration: calibration.json   # written by `dialeval calibrate`

# sandbox: docker     # where plans and programs run: process, docker or ray

reply_format: plan   # or tools, for a model that calls them, or prose, for a bot that does neither
restate: true        # without a judge, ask the system for its bare answer where a rule cannot find it
concurrency: 4
timeout: 15          # seconds for each reply
weights: equal       # or customer_service, knowledge_assistant, tool_assistant, or a weight per dimension
language: zh         # of the report: zh or en
