name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
    - uses: actions/checkout@v4
      with:
        persist-credentials: false
    - uses: mamba-org/setup-micromamba@v2
    # .ci/run also runs the conformance suites, which are not in this repository.
    - run: make lint test check-generated
