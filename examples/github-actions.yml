# Guards a plugin's scores. Copy it to .github/workflows/, and write the baseline once:
#   graphduel run ci --plugin my_method.py --algorithm my-method
#   graphduel check results --baseline baseline.json --update
name: scores
on: [push, pull_request]
permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      # The runner has no GPU, and PyPI's own build of PyTorch would bring gigabytes of NVIDIA libraries.
      - run: pip install torch --index-url https://download.pytorch.org/whl/cpu
      # requirements.txt names graphduel by its git URL, at a fixed commit.
      - run: pip install -r requirements.txt
      - run: graphduel plugin test my_method.py
      - run: graphduel run ci --plugin my_method.py --algorithm my-method
      - run: graphduel check results --baseline baseline.json --markdown summary.md --junit junit.xml
      - if: ${{ !cancelled() && hashFiles('summary.md') != '' }}
        run: cat summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: leaderboard
          path: |
            results/leaderboard.html
            junit.xml
