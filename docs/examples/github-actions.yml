# For .github/workflows/ of a repository that has its benchmarks under src/.
name: Verify the HIP ports

on: [push, pull_request]

permissions:
  contents: read

env:
  XLATE_SOURCE: ${{ vars.XLATE_SOURCE }} # what pip installs: git+URL@COMMIT, or a wheel's URL
  XLATE_CACHE: ${{ github.workspace }}/.xlate-cache
  XLATE_HISTORY: ${{ github.workspace }}/history.sqlite

jobs:
  select:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      - run: pip install "$XLATE_SOURCE"
      - uses: actions/cache/restore@v4
        with:
          path: history.sqlite
          key: xlate-history-${{ github.run_id }}
          restore-keys: xlate-history-
      # Every shard must have the same list and the same history.
      - run: |
          touch history.sqlite
          xlate suite select src --budget 40m -o subset.txt
          xlate suite deps src --only subset.txt > directories.txt
      - uses: actions/upload-artifact@v4
        with:
          name: plan
          path: |
            subset.txt
            directories.txt
            history.sqlite

  verify:
    needs: select
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v4
        with: { sparse-checkout: .github }
      - uses: actions/download-artifact@v4
        with: { name: plan }
      - run: git sparse-checkout set --stdin < directories.txt
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      - run: pip install "$XLATE_SOURCE"
      - uses: actions/cache@v4
        with:
          path: .xlate-cache/results
          key: xlate-results-${{ matrix.shard }}-${{ github.run_id }}
          restore-keys: xlate-results-${{ matrix.shard }}-
      # Status 1 is left to the merge. Status 3, a broken runner, fails here.
      - run: xlate verify src --only subset.txt --shard ${{ matrix.shard }}/2 --retries 1 --json shard-${{ matrix.shard }}.json || test $? = 1
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  report:
    needs: verify
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with: { merge-multiple: true }
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      - run: pip install "$XLATE_SOURCE"
      - run: xlate merge shard-*.json --json results.json --junit junit.xml --markdown "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        run: xlate report results.json -o report.html
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: history.sqlite
          key: xlate-history-${{ github.run_id }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: |
            report.html
            junit.xml
