# The code section of a model report. Put your own endpoints in place of these, and run: codeeval run examples/suite.yaml
# It needs the extras hub and languages, `codeeval setup bigcodebench`, and the toolchains that `codeeval doctor` lists.
suite_format: 1
output: ../model-report

models:
  - name: candidate
    base_url: http://127.0.0.1:8000/v1
    max_tokens: 8192
  - name: baseline
    base_url: http://127.0.0.1:8001/v1
    max_tokens: 8192

benchmarks:
  - humaneval+
  - mbpp+
  - {name: BigCodeBench, problems: bigcodebench, variant: instruct}
  - {name: BigCodeBench-Hard, problems: bigcodebench-hard, variant: instruct}
  - {name: LiveCodeBench v6, problems: livecodebench-v6}
  - {name: CRUXEval-I, problems: cruxeval, variant: input, n: 1, temperature: 0}
  - {name: CRUXEval-O, problems: cruxeval, variant: output, n: 1, temperature: 0}
  - {name: C++, problems: multipl-e-humaneval-cpp, n: 1, temperature: 0}
  - {name: Java, problems: multipl-e-humaneval-java, n: 1, temperature: 0}
  - {name: JavaScript, problems: multipl-e-humaneval-js, n: 1, temperature: 0}
  - {name: TypeScript, problems: multipl-e-humaneval-ts, n: 1, temperature: 0}
  - {name: Bash, problems: multipl-e-humaneval-sh, n: 1, temperature: 0}
