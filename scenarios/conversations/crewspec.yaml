agents:
  support-bot:
    driver: repl
    command: python3 ../../fakes/repl.py
    provides: [jira]
  plain-bot:
    driver: repl
    command: python3 ../../fakes/repl.py --prompt 'bot$ '
    prompt: 'bot\$ $'
    dump: false
