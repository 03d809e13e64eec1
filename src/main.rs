fn main() -> std::process::ExitCode {
    moonreel::main()
}
