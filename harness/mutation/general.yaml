# For any program. They name no scenario, so each is tried on all.

fails-on-success:
  breaks: A command that works exits with 0.
  exit: {0: 1}

hides-failure:
  breaks: A command that fails does not exit with 0.
  other-failures: 0

changes-exit-code:
  breaks: A command that fails exits with the right code.
  exit: {1: 2}
  other-failures: 1

blanks-output:
  breaks: What belongs on stdout is printed.
  stdout: nothing

garbles-output:
  breaks: The words and numbers on stdout are the right ones.
  stdout: garbled

blanks-errors:
  breaks: What belongs on stderr is printed.
  stderr: nothing

swaps-streams:
  breaks: Results go to stdout, and errors to stderr.
  stdout: swapped
  stderr: swapped
