fn main() -> std::process::ExitCode {
    // Scripts' errors are everyday values here. With RUST_BACKTRACE set, each would walk the native stack.
    #[allow(unsafe_code)]
    // SAFETY: no other thread exists yet.
    unsafe {
        std::env::set_var("RUST_LIB_BACKTRACE", "0");
    }
    moonreel::main()
}
