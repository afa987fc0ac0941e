# language: fr
Fonctionnalité: Une autre langue

  Plan du scénario: Un plan
    Soit a file named "a" with "<mot>"
    Quand I run `cat a`
    Et I run `true`
    Alors the output should contain "un"

    Exemples:
      | mot |
      | un  |

    @fails
    Exemples:
      | mot  |
      | deux |
