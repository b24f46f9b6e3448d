version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - errorlint
    - exhaustive
    - misspell
    - nolintlint
    - unconvert
  settings:
    exhaustive:
      # A switch over plan.Kind, plan's op codes, or the enums of savefile and view must name every case,
      # so that a new kind of field cannot be skipped in silence. A default does not count.
      default-signifies-exhaustive: false
      # The linter has no list of types to check, only this one of types to ignore.
      ignore-enum-types: >-
        ^[^.]+\.\w+$|^golang\.org/|^github\.com/(coder|hajimehoshi|klauspost|pion|spf13)/|/biota(\.|/(bench|biotatest|cmd|examples|inspect|ptr|replay|rollback|save|sim|space|transport|vet|internal/(evolve|report|savejson|store|tape))[./])
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
