# For the .gitlab-ci.yml of a repository that has its benchmarks under src/.
# Set the variable XLATE_SOURCE to what pip installs: git+URL@COMMIT, or a wheel's URL.
stages: [select, verify, report]

variables:
  XLATE_CACHE: $CI_PROJECT_DIR/.xlate-cache
  XLATE_HISTORY: $CI_PROJECT_DIR/history.sqlite

default:
  image: python:3.12
  before_script:
    - pip install "$XLATE_SOURCE"

# Every shard must have the same list and the same history.
select:
  stage: select
  cache: { key: xlate-history, paths: [history.sqlite], policy: pull }
  script:
    - touch history.sqlite
    - xlate suite select src --budget 40m -o subset.txt
  artifacts:
    paths: [subset.txt, history.sqlite]

# Status 1 is left to the merge. Status 3, a broken runner, fails here.
verify:
  stage: verify
  parallel: 2
  cache: { key: "xlate-results-$CI_NODE_INDEX", paths: [.xlate-cache/results] }
  script:
    - xlate verify src --only subset.txt --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --retries 1 --json "shard-$CI_NODE_INDEX.json" || test $? = 1
  artifacts:
    paths: ["shard-*.json"]

report:
  stage: report
  cache: { key: xlate-history, paths: [history.sqlite], policy: push, when: always }
  script:
    - xlate merge shard-*.json --json results.json --junit junit.xml || status=$?
    - xlate report results.json -o report.html
    - exit "${status:-0}"
  artifacts:
    when: always
    paths: [report.html]
    reports: { junit: junit.xml }
