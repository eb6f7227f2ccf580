version: "3"

env:
  CGO_ENABLED: "0"

tasks:
  default:
    cmds: [task --list]
    silent: true

  build:
    desc: Build static pan, kitchen and carte into bin/
    cmds:
      - go build -trimpath -o bin/ ./cmd/...

  test:
    desc: Run the tests
    cmds:
      - go test ./...

  test-slow:
    desc: Try the limits that take minutes or up to 16 GiB of memory to reach
    cmds:
      - go test -tags slow -parallel 1 -timeout 60m ./internal/faults

  lint:
    desc: Run go vet and golangci-lint, and see that the reference is up to date
    cmds:
      - go vet ./...
      - golangci-lint run
      - go run ./internal/reference/generate -check

  generate:
    desc: Write docs/reference from the declarations of steps, entries and options
    cmds:
      - go generate ./...

  conform:
    desc: "Run the conformance cases, or some of them: task conform -- ../shared/conformance/cli"
    deps: [build]
    cmds:
      - ../shared/tools/conform {{.CLI_ARGS}}

  bench:
    desc: "Time the workloads against DuckDB, or some of them: task bench -- copy sort"
    deps: [build]
    cmds:
      - ../shared/bench/run --bin bin {{.CLI_ARGS}}

  bench-steps:
    desc: "Time common steps on awkward data against DuckDB: task bench-steps -- -rows 1000 -via pan,kitchen,carte,library"
    deps: [build]
    cmds:
      - go build -o bin/ ./internal/speedbench/...
      - bin/speedbench {{.CLI_ARGS}}

  bench-formats:
    desc: "Print rows a second and peak memory of each reader and writer, or of some: task bench-formats -- -bench Formats/XML"
    deps: [build]
    dir: internal/formatbench
    cmds:
      - go test -bench Formats -benchtime 3x {{.CLI_ARGS}}

  release:
    desc: Build the archives and packages of every system into dist/, with GoReleaser
    cmds:
      - goreleaser release --snapshot --clean

  test-install:
    desc: Build this machine's packages, install them and a clone in temporary folders, and run a sample from each
    cmds:
      - go test -tags install -count 1 ./internal/packaging
