name: Check MIR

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
    steps:
      - uses: actions/checkout@v5

      - name: Install nyllvm-lsp
        env:
          # Repository variables: where you fetch nyllvm-lsp from, and the commit to build.
          SOURCE: ${{ vars.NYLLVM_GIT_URL }}
          REVISION: ${{ vars.NYLLVM_GIT_REV }}
        run: |
          sudo apt-get update
          sudo apt-get install -y llvm-19-dev clang-19 libzstd-dev zlib1g-dev
          cargo install --locked --git "$SOURCE" --rev "$REVISION" nyllvm-lsp

      # If the MIR is not checked in, write it here:
      # hakorune --emit-mir-json build/app.mir.json app.hako

      - name: Annotate the change
        run: nyllvm-lsp --check . --format github

      # The rest is optional. It keeps the findings in the repository's Security tab.
      - name: Write SARIF
        id: sarif
        if: ${{ !cancelled() }}
        # Status 1 means that errors were found, and the step above has failed the job for those.
        run: nyllvm-lsp --check . --format sarif > mir.sarif || test $? -eq 1

      - name: Upload SARIF
        if: ${{ !cancelled() && steps.sarif.outcome == 'success' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: mir.sarif
          category: nyllvm-lsp
