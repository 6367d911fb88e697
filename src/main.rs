fn main() -> std::process::ExitCode {
    nyllvm_lsp::main()
}
