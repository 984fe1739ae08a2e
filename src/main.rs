fn main() -> std::process::ExitCode {
    upgrade_gate::main()
}
