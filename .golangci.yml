version: "2"

run:
  relative-path-mode: gomod

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gochecknoglobals
    - gochecknoinits
    - gocritic
    - makezero
    - misspell
    - nilnesserr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    # Imports point down the layers of docs/architecture.md. Each rule keeps one layer's packages
    # from every file that is not in or above that layer, so a package listed nowhere counts as a leaf.
    depguard:
      rules:
        entry:
          files: ["!$test", "!${base-path}/{cmd,internal/{app,cli}}/**"]
          deny:
            - pkg: github.com/logbay/logbay/cmd
            - pkg: github.com/logbay/logbay/internal/app
            - pkg: github.com/logbay/logbay/internal/cli
        http:
          files: ["!$test", "!${base-path}/{cmd,web,handlers,views,static,internal/{app,cli}}/**"]
          deny:
            - pkg: github.com/logbay/logbay/web
            - pkg: github.com/logbay/logbay/handlers
            - pkg: github.com/logbay/logbay/views
            - pkg: github.com/logbay/logbay/static
        use-cases:
          files: ["!$test", "!${base-path}/{cmd,web,handlers,views,static,alerting,internal/{app,cli,advisor,governance,querylog,flow,kafka,kibana,lookups,syslog,accounts,cost,dashboards,ingest,manifest,parsing,retention,saved,search,sharing,tables}}/**"]
          deny:
            - pkg: github.com/logbay/logbay/alerting
            - pkg: github.com/logbay/logbay/internal/accounts
            - pkg: github.com/logbay/logbay/internal/advisor
            - pkg: github.com/logbay/logbay/internal/governance
            - pkg: github.com/logbay/logbay/internal/querylog
            - pkg: github.com/logbay/logbay/internal/cost
            - pkg: github.com/logbay/logbay/internal/dashboards
            - pkg: github.com/logbay/logbay/internal/flow
            - pkg: github.com/logbay/logbay/internal/ingest
            - pkg: github.com/logbay/logbay/internal/kafka
            - pkg: github.com/logbay/logbay/internal/kibana
            - pkg: github.com/logbay/logbay/internal/lookups
            - pkg: github.com/logbay/logbay/internal/manifest
            - pkg: github.com/logbay/logbay/internal/parsing
            - pkg: github.com/logbay/logbay/internal/retention
            - pkg: github.com/logbay/logbay/internal/saved
            - pkg: github.com/logbay/logbay/internal/search
            - pkg: github.com/logbay/logbay/internal/sharing
            - pkg: github.com/logbay/logbay/internal/syslog
            - pkg: github.com/logbay/logbay/internal/tables
        mechanisms:
          files: ["!$test", "!${base-path}/{cmd,web,handlers,views,static,alerting,internal/{app,cli,advisor,governance,querylog,flow,kafka,kibana,lookups,syslog,accounts,cost,dashboards,ingest,manifest,parsing,retention,saved,search,sharing,tables,access,audit,catalog,decode,follow,gateway,patterns,pipeline,query,usersql}}/**"]
          deny:
            - pkg: github.com/logbay/logbay/internal/access
            - pkg: github.com/logbay/logbay/internal/audit
            - pkg: github.com/logbay/logbay/internal/catalog
            - pkg: github.com/logbay/logbay/internal/decode
            - pkg: github.com/logbay/logbay/internal/follow
            - pkg: github.com/logbay/logbay/internal/gateway
            - pkg: github.com/logbay/logbay/internal/patterns
            - pkg: github.com/logbay/logbay/internal/pipeline
            - pkg: github.com/logbay/logbay/internal/query$
            - pkg: github.com/logbay/logbay/internal/usersql
        edges:
          files: ["!$test", "!${base-path}/{cmd,web,handlers,views,static,alerting,internal/{app,cli,advisor,governance,querylog,flow,kafka,kibana,lookups,syslog,accounts,cost,dashboards,ingest,manifest,parsing,retention,saved,search,sharing,tables,access,audit,catalog,decode,follow,gateway,patterns,pipeline,query,usersql,engine,logdb,mail,metadb,sso}}/**"]
          deny:
            - pkg: github.com/logbay/logbay/internal/engine
            - pkg: github.com/logbay/logbay/internal/logdb
            - pkg: github.com/logbay/logbay/internal/mail
            - pkg: github.com/logbay/logbay/internal/metadb
            - pkg: github.com/logbay/logbay/internal/sso
    gocritic:
      disabled-checks: [mapKey] # test tables use padded input as keys
    govet:
      enable: [nilness, unusedwrite]
    misspell:
      ignore-rules: [levle] # the tests' example of a misspelt field
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    generated: strict
    presets: [std-error-handling] # Close, Flush, os.Remove and printing
    paths: [node_modules]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/logbay/logbay]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
