name: Prove MIR

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  actions: read # The upload needs this too, in a private repository.
  security-events: write # Only for the upload to code scanning.

jobs:
  mir:
    runs-on: ubuntu-24.04
    env:
      HAKORUNE_BIN: /tmp/compilers/branch
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0

      - name: Install nyllvm-lsp
        env:
          # Repository variables: where you fetch nyllvm-lsp from, and the commit to build.
          SOURCE: ${{ vars.NYLLVM_GIT_URL }}
          REVISION: ${{ vars.NYLLVM_GIT_REV }}
        run: |
          sudo apt-get update
          sudo apt-get install -y llvm-19-dev clang-19 libzstd-dev zlib1g-dev
          cargo install --locked --git "$SOURCE" --rev "$REVISION" nyllvm-lsp

      # A script of your own, which leaves the compiler of a commit at a path.
      - name: Get the compilers
        run: |
          ci/get-compiler HEAD "$HAKORUNE_BIN"
          ci/get-compiler origin/main /tmp/compilers/main

      - name: Prove the tree
        run: nyllvm-lsp --check . --format github

      - name: Prove the branch's MIR against main's
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: |
          git ls-files 'src/*.hako' | while read -r source; do
            # Status 1 means that the source does not compile, or that its MIR has errors.
            nyllvm-lsp "$source" --compiler /tmp/compilers/main --emit json -o "/tmp/main-mir/${source%.hako}.json" || test $? -eq 1
          done
          nyllvm-lsp --check . --against /tmp/main-mir --format github

      # The rest is optional. It keeps the findings in the repository's Security tab.
      - name: Write SARIF
        id: sarif
        if: ${{ !cancelled() }}
        # Status 1 means that errors were found, and a step above has failed the job for those.
        run: nyllvm-lsp --check . --format sarif > mir.sarif || test $? -eq 1

      - name: Upload SARIF
        if: ${{ !cancelled() && steps.sarif.outcome == 'success' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: mir.sarif
          category: nyllvm-lsp
