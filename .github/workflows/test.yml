---
# Linted, but not run: the collection has no hosted CI yet.
name: Test

"on":
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the upgrade test starts from an earlier release
      - name: Test
        run: make test
      - name: Check the published form
        run: make galaxy
      - name: Upgrade from an earlier release
        run: make integration-long ARGS='-k upgrade'
      - name: Test on the newest ansible-core
        run: make test-newest-ansible
      - name: Take Arm's guide through the lab
        run: make test-armnn-classic
