name: Agents

# Not on a push, since a new version of an agent must not block other work.
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  agents:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v4
        with:
          node-version: "lts/*"
      - run: python -m pip install nox
      # Ubuntu's default keeps `unshare` from making the network that has only loopback.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: python -m nox -s agents -- --keep "$RUNNER_TEMP/agents"
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: histories
          path: |
            ${{ runner.temp }}/agents/*/requests.json
            ${{ runner.temp }}/agents/*/archive*
            ${{ runner.temp }}/agents/*/.claude/projects
            ${{ runner.temp }}/agents/*/.codex/sessions
          include-hidden-files: true
