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
  tool-bot:
    driver: repl
    command: python3 ../../fakes/small_parts.py tool-user
    dump: false
  customer:
    driver: repl
    command: python3 ../../fakes/small_parts.py customer
    dump: false
  judge:
    driver: repl
    command: python3 ../../fakes/small_parts.py judge
    dump: false
  priced-bot:
    driver: repl
    command: python3 ../../fakes/repl.py
    price: {input: 3, output: 15}
